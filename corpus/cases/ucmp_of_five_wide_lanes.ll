; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx908 -O2 %s -o -
; expect: miscompile|crash
; in: 19-22
; absent-in: 11-18
; why: ucmp of a vector whose length is no power of two gives zero where its result is narrower than its sources.
define <5 x i32> @f(<5 x i64> %a0, <5 x i64> %a1) {
  %v0 = call <5 x i32> @llvm.ucmp.v5i32.v5i64(<5 x i64> %a0, <5 x i64> %a1)
  ret <5 x i32> %v0
}

declare <5 x i32> @llvm.ucmp.v5i32.v5i64(<5 x i64>, <5 x i64>)
