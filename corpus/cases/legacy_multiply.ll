; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 12-22
; why: A legacy multiply gives +0 if either factor is zero or is flushed to it, and an IEEE multiply does not.
target triple = "amdgcn--"

define float @legacy_multiply(float %x) "target-cpu"="gfx900" {
  %r = call float @llvm.amdgcn.fmul.legacy(float %x, float 1.000000e+00)
  ret float %r
}

declare float @llvm.amdgcn.fmul.legacy(float, float)
