; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 %s
; expect: miscompile
; in: 12-22
; why: The high half is cleared with a mask as if the element were +0.
define <2 x half> @insert_of_negative_zero(<2 x half> %x) {
  %r = insertelement <2 x half> %x, half 0xH8000, i32 1
  ret <2 x half> %r
}
