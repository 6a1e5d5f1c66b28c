; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -verify-machineinstrs %s
; expect: invalid
; in: 11-18
; why: The multiply is converted again in the round that merges the OR, and the add then preserves its own result.
define <2 x i32> @sdwa_merge_after_conversion_from_ir(i16 %a, i16 %b, i32 %c, i32 %d) {
  %sum = add i16 %a, %b
  %up = shl i16 %sum, 8
  %byte1 = zext i16 %up to i32
  %high = lshr i32 %d, 16
  %square = mul i32 %high, %high
  %word1 = shl i32 %square, 16
  %both = or i32 %byte1, %word1
  %v = insertelement <2 x i32> zeroinitializer, i32 %both, i32 0
  %r = insertelement <2 x i32> %v, i32 %word1, i32 1
  ret <2 x i32> %r
}
