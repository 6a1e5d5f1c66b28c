; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 22
; absent-in: 11-20
; why: The sum, difference or xor of a constant depends on the number of active lanes.
target triple = "amdgcn--"

define i32 @wave_reduce_constant() "target-cpu"="gfx900" {
  %r = call i32 @llvm.amdgcn.wave.reduce.sub.i32(i32 1, i32 0)
  ret i32 %r
}

declare i32 @llvm.amdgcn.wave.reduce.sub.i32(i32, i32)
