; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 11-22
; why: A finite mantissa is zero or between 0.5 and 1, so it is not undef.
target triple = "amdgcn--"

define float @frexp_mant_undef() "target-cpu"="gfx900" {
  %r = call float @llvm.amdgcn.frexp.mant.f32(float undef)
  ret float %r
}

declare float @llvm.amdgcn.frexp.mant.f32(float)
