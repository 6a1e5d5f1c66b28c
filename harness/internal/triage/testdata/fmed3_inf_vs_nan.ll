; RUN: opt -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -passes=instcombine -S %s
; expect: miscompile
; in: 21-22

declare float @llvm.amdgcn.fmed3.f32(float, float, float)
define float @f(float %x) {
  %r = call float @llvm.amdgcn.fmed3.f32(float %x, float 2.0, float 0xFFF0000000000000)
  ret float %r
}
