; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O2 -global-isel %s -o -
; expect: miscompile
; in: 21-22
; absent-in: 11-14
; why: GlobalISel packs the low half of a vector beside a constant where a shuffle names the high one, with 16-bit registers.
define <2 x half> @f(<2 x half> %a0) {
  %v0 = shufflevector <2 x half> %a0, <2 x half> <half 0xH3800, half 0xH3800>, <2 x i32> <i32 2, i32 1>
  ret <2 x half> %v0
}
