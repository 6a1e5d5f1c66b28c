; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 22
; absent-in: 11-16
; why: A negative exponent of under 32 bits is zero-extended.
target triple = "amdgcn--"

define double @ldexp_narrow_exponent(double %x) "target-cpu"="gfx900" {
  %r = call double @llvm.ldexp.f64.i8(double %x, i8 -1)
  ret double %r
}

declare double @llvm.ldexp.f64.i8(double, i8)
