; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 -passes=instcombine -S %s
; expect: miscompile
; in: 11-18
; why: med3 of a NaN and both zeros is folded to +0 instead of -0.
target triple = "amdgcn--"

define float @fmed3_nan_between_zeros() "target-cpu"="gfx900" {
  %r = call float @llvm.amdgcn.fmed3.f32(float 0.000000e+00, float 0x7FF8000000000000, float -0.000000e+00)
  ret float %r
}

declare float @llvm.amdgcn.fmed3.f32(float, float, float)
