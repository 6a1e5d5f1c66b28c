; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 22
; absent-in: 11-20
; why: A value that holds in some lanes only is substituted into a reduction over all of them.
target triple = "amdgcn--"

define i64 @wave_reduce_under_select(i1 %x) "target-cpu"="gfx900" {
  %t1 = zext i1 %x to i64
  %t2 = call i64 @llvm.amdgcn.wave.reduce.min.i64(i64 %t1, i32 0)
  %r = mul i64 %t2, %t1
  ret i64 %r
}

declare i64 @llvm.amdgcn.wave.reduce.min.i64(i64, i32)
