; RUN: opt -mtriple=amdgcn -mcpu=gfx900 -passes=instcombine -S %s
declare float @llvm.amdgcn.ldexp.f32(float, i32)

define float @eight(float %x) {
  %k = call float @llvm.amdgcn.ldexp.f32(float 1.0, i32 3)
  %y = fmul float %x, %k
  ret float %y
}
