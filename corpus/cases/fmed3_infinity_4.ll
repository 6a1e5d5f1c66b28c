; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 17-20, 22
; absent-in: 11-16
; why: med3 with a NaN is min3, in which the infinity that the fold drops still counts.
target triple = "amdgcn--"

define float @fmed3_infinity_4(float %x, float %y) "target-cpu"="gfx900" {
  %t2 = call float @llvm.amdgcn.fmed3.f32(float %x, float 0x7FF0000000000000, float %y)
  %r = call float @llvm.ldexp.f32.i32(float %t2, i32 1)
  ret float %r
}

declare float @llvm.amdgcn.fmed3.f32(float, float, float)
declare float @llvm.ldexp.f32.i32(float, i32)
