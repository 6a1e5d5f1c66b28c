; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 19-22
; why: The fold gives 0 for bits of 2/pi that the manual's 1,201-bit table still holds.
target triple = "amdgcn--"

define double @trig_preop_table_end() "target-cpu"="gfx900" {
  %r = call double @llvm.amdgcn.trig.preop.f64(double 0x7FE0000000000000, i32 3)
  ret double %r
}

declare double @llvm.amdgcn.trig.preop.f64(double, i32)
