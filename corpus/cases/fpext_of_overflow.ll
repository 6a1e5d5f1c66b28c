; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 15-22
; why: A conversion to half is taken to be exact although it can overflow.
target triple = "amdgcn--"

define float @fpext_of_overflow(i64 %x) "target-cpu"="gfx900" {
  %t1 = shl i64 %x, 60
  %t2 = sitofp i64 %t1 to half
  %r = fpext half %t2 to float
  ret float %r
}
