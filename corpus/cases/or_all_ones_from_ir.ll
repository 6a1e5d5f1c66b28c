; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; expect: miscompile
; in: 22
; why: The OR of one element with -1 gives that element instead of -1.
define <2 x i32> @or_all_ones_from_ir(<2 x i32> %x) {
  %r = or <2 x i32> %x, <i32 -1, i32 5>
  ret <2 x i32> %r
}
