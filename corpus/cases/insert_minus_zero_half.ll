; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 %s
; expect: miscompile
; in: 12-22
; why: v_and_b32 with 0xffff clears the high half, sign bit and all.
define <2 x half> @insert_minus_zero_half(<2 x half> %x) {
  %r = insertelement <2 x half> %x, half 0xH8000, i32 1
  ret <2 x half> %r
}
