; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 22
; absent-in: 11-16
; why: A negative exponent of under 32 bits is zero-extended.
target triple = "amdgcn--"

define <2 x double> @ldexp_narrow_exponent_2() "target-cpu"="gfx900" {
  %r = call <2 x double> @llvm.ldexp.v2f64.v2i8(<2 x double> <double undef, double 1.000000e+00>, <2 x i8> splat (i8 -128))
  ret <2 x double> %r
}

declare <2 x double> @llvm.ldexp.v2f64.v2i8(<2 x double>, <2 x i8>)
