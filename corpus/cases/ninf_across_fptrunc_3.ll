; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 -passes=instcombine -S %s
; expect: miscompile
; in: 11-20
; why: ninf moves below an fptrunc that can overflow, so a finite input gives poison.
target triple = "amdgcn--"

define float @ninf_across_fptrunc_3(double %x) "target-cpu"="gfx900" {
  %t1 = call ninf double @llvm.copysign.f64(double %x, double 1.000000e+00)
  %r = fptrunc double %t1 to float
  ret float %r
}

declare double @llvm.copysign.f64(double, double)
