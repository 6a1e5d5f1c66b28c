; RUN: opt -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -passes=instcombine -S %s
; expect: miscompile
; in: 17-22

declare float @llvm.ldexp.f32.i32(float, i32)
define float @f(float %x) {
  %t = call float @llvm.ldexp.f32.i32(float %x, i32 2147483647)
  %r = call float @llvm.ldexp.f32.i32(float %t, i32 2147483646)
  ret float %r
}
