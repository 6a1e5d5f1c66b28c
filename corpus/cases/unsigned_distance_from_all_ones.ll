; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -O2 %s -o -
; expect: miscompile
; in: 20-22
; absent-in: 11-12
; why: The unsigned distance from all ones is computed as an absolute value, as if it were signed.
define <2 x i64> @f(<2 x i64> %a0) {
  %v0 = icmp ugt <2 x i64> %a0, <i64 -1, i64 10>
  %v1 = select <2 x i1> %v0, <2 x i64> %a0, <2 x i64> <i64 -1, i64 10>
  %v2 = call <2 x i64> @llvm.umin.v2i64(<2 x i64> %a0, <2 x i64> <i64 -1, i64 10>)
  %v3 = sub <2 x i64> %v1, %v2
  ret <2 x i64> %v3
}

declare <2 x i64> @llvm.umin.v2i64(<2 x i64>, <2 x i64>)
