; RUN: opt -mtriple=amdgcn-- -mcpu=gfx1030 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 12-22
; absent-in: 11
; why: A legacy multiply gives +0 if either factor is zero or is flushed to it, and an IEEE multiply does not.
target triple = "amdgcn--"

define float @legacy_multiply_2(float %x, float %y) "denormal-fp-math-f32"="ieee,preserve-sign" "target-cpu"="gfx1030" "target-features"="+wavefrontsize32,-wavefrontsize64" {
  %r = call float @llvm.amdgcn.fma.legacy(float %x, float 0x3800000000000000, float %y)
  ret float %r
}

declare float @llvm.amdgcn.fma.legacy(float, float, float)
