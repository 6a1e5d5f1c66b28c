; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 21-22
; why: med3 with a NaN is min3, in which the infinity that the fold drops still counts.
target triple = "amdgcn--"

define float @fmed3_infinity(float %x, float %y) "target-cpu"="gfx900" {
  %r = call float @llvm.amdgcn.fmed3.f32(float %x, float %y, float 0xFFF0000000000000)
  ret float %r
}

declare float @llvm.amdgcn.fmed3.f32(float, float, float)
