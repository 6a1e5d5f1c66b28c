; RUN: opt -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -passes=instcombine -S %s
; expect: miscompile
; in: 22

declare float @llvm.ldexp.f32.i32(float, i32)
define float @f(float %x) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %r = call float @llvm.ldexp.f32.i32(float %x, i32 -130)
  ret float %r
}
