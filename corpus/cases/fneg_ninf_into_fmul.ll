; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 11-22
; why: ninf moves from an fneg to the multiply below it, so infinity times 0 gives poison instead of NaN.
target triple = "amdgcn--"

define double @fneg_ninf_into_fmul(double %x, double %y) "target-cpu"="gfx900" {
  %t2 = fmul double %x, %y
  %r = fneg ninf double %t2
  ret double %r
}
