; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1201 -mattr=+wavefrontsize64 -O1 %s -o -
; expect: miscompile
; in: 18-22
; absent-in: 11-17
; why: A lane of fptoui that is out of range is packed unmasked, and spoils the lane beside it.
define <4 x i8> @f(<4 x half> %a0) {
  %v0 = fptoui <4 x half> %a0 to <4 x i8>
  ret <4 x i8> %v0
}
