; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 18-22
; why: Two ldexp are joined with the ninf of the first, although the second may overflow.
target triple = "amdgcn--"

define double @ldexp_chain_keeps_ninf(double %x) "target-cpu"="gfx900" {
  %t1 = call ninf double @llvm.amdgcn.ldexp.f64(double %x, i32 2048)
  %r = call double @llvm.amdgcn.ldexp.f64(double %t1, i32 65535)
  ret double %r
}

declare double @llvm.amdgcn.ldexp.f64(double, i32)
