; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O2 -global-isel %s -o -
; expect: miscompile
; in: 15-22
; absent-in: 11-14
; why: GlobalISel casts a vector to lanes of 40 bits as if each began at a dword, and takes every high byte from the first dword.
define <4 x i64> @f(<10 x i16> %a0) {
  %v0 = bitcast <10 x i16> %a0 to <4 x i40>
  %v1 = zext <4 x i40> %v0 to <4 x i64>
  ret <4 x i64> %v1
}
