; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 22
; absent-in: 11-16
; why: A 64-bit exponent is truncated instead of saturated.
target triple = "amdgcn--"

define double @ldexp_wide_exponent(double %x) "target-cpu"="gfx900" {
  %r = call double @llvm.ldexp.f64.i64(double %x, i64 -9223372036854775808)
  ret double %r
}

declare double @llvm.ldexp.f64.i64(double, i64)
