; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200 -O2 %s -o -
; expect: miscompile
; in: 19-22
; absent-in: 11-17
; why: A multiply by a vector of zero and undef becomes that vector, although an even factor rules out an odd product.
define { <2 x i64>, <4 x i64>, <4 x i64> } @f(<4 x i64> %a0, <2 x i64> %a1) {
  %v0 = mul <2 x i64> %a1, <i64 0, i64 undef>
  %v1 = insertvalue { <2 x i64>, <4 x i64>, <4 x i64> } poison, <2 x i64> %v0, 0
  ret { <2 x i64>, <4 x i64>, <4 x i64> } %v1
}
