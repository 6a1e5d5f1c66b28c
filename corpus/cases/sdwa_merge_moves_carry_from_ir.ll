; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; expect: miscompile
; in: 21-22
; why: Merging two selects moves the first past the second's compare, so both read one condition.
define <2 x i32> @sdwa_merge_moves_carry_from_ir(i16 %a, i16 %b, i32 %c, i32 %d) {
  %first = icmp ult i32 %c, %d
  %s = select i1 %first, i16 %a, i16 %b
  %up = shl i16 %s, 8
  %byte1 = zext i16 %up to i32
  %second = icmp ult i16 %a, %b
  %t = select i1 %second, i32 %c, i32 %d
  %word1 = shl i32 %t, 16
  %both = or i32 %byte1, %word1
  %v = insertelement <2 x i32> zeroinitializer, i32 %both, i32 0
  %r = insertelement <2 x i32> %v, i32 %word1, i32 1
  ret <2 x i32> %r
}
