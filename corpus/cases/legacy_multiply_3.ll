; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 12-22
; why: A legacy multiply gives +0 if either factor is zero or is flushed to it, and an IEEE multiply does not.
target triple = "amdgcn--"

define float @legacy_multiply_3(float %x, float %y, float %z) "target-cpu"="gfx900" {
  %t3 = call nnan ninf float @llvm.amdgcn.fmul.legacy(float %y, float %z)
  %t4 = call nnan ninf float @llvm.nearbyint.f32(float %x)
  %r = call float @llvm.amdgcn.fmul.legacy(float %t4, float %t3)
  ret float %r
}

declare float @llvm.amdgcn.fmul.legacy(float, float)
declare float @llvm.nearbyint.f32(float)
