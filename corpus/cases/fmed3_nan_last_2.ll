; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 11-22
; why: med3 with a NaN is min3, and the fold takes the maximum.
target triple = "amdgcn--"

define float @fmed3_nan_last_2() "amdgpu-ieee"="false" "target-cpu"="gfx900" {
  %r = call float @llvm.amdgcn.fmed3.f32(float 1.000000e+00, float 2.000000e+00, float 0x7FF8000000000000)
  ret float %r
}

declare float @llvm.amdgcn.fmed3.f32(float, float, float)
