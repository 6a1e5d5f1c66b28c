; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 17-21
; absent-in: 11-16
; why: Two ldexp are joined although the first rounds to a denormal.
target triple = "amdgcn--"

define double @ldexp_chain_rounds_once(double %x) "target-cpu"="gfx900" {
  %t1 = call double @llvm.ldexp.f64.i32(double %x, i32 -1024)
  %r = call double @llvm.ldexp.f64.i32(double %t1, i32 -2)
  ret double %r
}

declare double @llvm.ldexp.f64.i32(double, i32)
