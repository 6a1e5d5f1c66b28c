; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 22
; absent-in: 11-14
; why: f32 rcp, rsq and log flush a denormal to zero and can give an infinity, which the inferred classes leave out.
target triple = "amdgcn--"

define i1 @class_of_approximation(float nofpclass(pinf nzero) %x) "target-cpu"="gfx900" {
  %t1 = call float @llvm.amdgcn.rcp.f32(float %x)
  %r = call i1 @llvm.is.fpclass.f32(float %t1, i32 255)
  ret i1 %r
}

declare float @llvm.amdgcn.rcp.f32(float)
declare i1 @llvm.is.fpclass.f32(float, i32)
