; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 21-22
; why: med3 with a NaN is min3, in which the infinity that the fold drops still counts.
target triple = "amdgcn--"

define void @fmed3_infinity_3(float %x, float %y, float %z, float %w, float %t4) "target-cpu"="gfx900" {
  %r = call float @llvm.amdgcn.fmed3.f32(float %x, float %y, float 0x7FF0000000000000)
  call void @llvm.amdgcn.exp.f32(i32 -1, i32 4, float %z, float %w, float %r, float %t4, i1 false, i1 false)
  ret void
}

declare float @llvm.amdgcn.fmed3.f32(float, float, float)
declare void @llvm.amdgcn.exp.f32(i32, i32, float, float, float, float, i1, i1)
