; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 17-22
; why: med3 is narrowed to half although its constant is a denormal there, which the mode flushes.
target triple = "amdgcn--"

define float @fmed3_narrowed_denormal(half %x, half %y) "denormal-fp-math"="preserve-sign,preserve-sign" "denormal-fp-math-f32"="ieee,ieee" "target-cpu"="gfx900" {
  %t2 = fpext half %x to float
  %t3 = fpext half %y to float
  %r = call float @llvm.amdgcn.fmed3.f32(float %t2, float %t3, float 0x3F00000000000000)
  ret float %r
}

declare float @llvm.amdgcn.fmed3.f32(float, float, float)
