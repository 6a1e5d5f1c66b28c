; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 11-22
; why: The manuals give sin(-0) = -0, and the fold gives +0.
target triple = "amdgcn--"

define float @sin_negative_zero() "target-cpu"="gfx900" {
  %r = call float @llvm.amdgcn.sin.f32(float -0.000000e+00)
  ret float %r
}

declare float @llvm.amdgcn.sin.f32(float)
