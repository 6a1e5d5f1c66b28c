; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 19-22
; why: trig_preop reads only the exponent, so a NaN gives a finite result.
target triple = "amdgcn--"

define double @trig_preop_nan(i32 %x) "target-cpu"="gfx900" {
  %r = call double @llvm.amdgcn.trig.preop.f64(double 0x7FF8000000000000, i32 %x)
  ret double %r
}

declare double @llvm.amdgcn.trig.preop.f64(double, i32)
