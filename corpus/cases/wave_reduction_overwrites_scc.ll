; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx908 -O2 %s -o -
; expect: miscompile
; in: 21-22
; absent-in: 11-20
; why: The loop of a wave reduction overwrites an SCC that a select still reads.
define { i32, <3 x i8>, i64 } @f(i1 inreg %a0, i32 inreg %a1, i32 %a2, i32 inreg %a3) {
  %v0 = call i32 @llvm.amdgcn.wave.reduce.or.i32(i32 %a2, i32 0)
  %v1 = select i1 %a0, i32 %a3, i32 %a1
  %v2 = add i32 %v1, %v0
  %v3 = insertvalue { i32, <3 x i8>, i64 } poison, i32 %v2, 0
  ret { i32, <3 x i8>, i64 } %v3
}

declare i32 @llvm.amdgcn.wave.reduce.or.i32(i32, i32)
