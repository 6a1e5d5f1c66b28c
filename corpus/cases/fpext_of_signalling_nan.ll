; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 17-22
; absent-in: 11-14
; why: A class test of fpext is folded without the quiet NaN that a signalling one becomes.
target triple = "amdgcn--"

define i1 @fpext_of_signalling_nan(float nofpclass(qnan) %x) "target-cpu"="gfx900" {
  %wide = fpext float %x to double
  %r = call i1 @llvm.is.fpclass.f64(double %wide, i32 835)
  ret i1 %r
}

declare i1 @llvm.is.fpclass.f64(double, i32)
