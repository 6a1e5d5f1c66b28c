; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 21-22
; absent-in: 11-16
; why: med3 with a NaN is min3, in which the infinity that the fold drops still counts.
target triple = "amdgcn--"

define float @fmed3_infinity_2(half %x, float %y, i32 %z) "denormal-fp-math-f32"="dynamic,ieee" "target-cpu"="gfx900" {
  %t3 = call half @llvm.ldexp.f16.i32(half %x, i32 %z)
  %t4 = fpext half %t3 to float
  %r = call float @llvm.amdgcn.fmed3.f32(float %y, float %t4, float 0x7FF0000000000000)
  ret float %r
}

declare half @llvm.ldexp.f16.i32(half, i32)
declare float @llvm.amdgcn.fmed3.f32(float, float, float)
