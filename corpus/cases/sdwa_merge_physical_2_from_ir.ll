; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -verify-machineinstrs %s
; expect: invalid
; in: 11-18
; why: An OR becomes a preserving write that marks the old value as killed, although it is read later.
define <2 x i32> @sdwa_merge_physical_2_from_ir(i16 %a, i16 %b, i32 %c, i32 %d) {
  %sum = add i16 %a, %b
  %up = shl i16 %sum, 8
  %byte1 = zext i16 %up to i32
  %t = xor i32 %c, %d
  %word1 = shl i32 %t, 16
  %both = or i32 %byte1, %word1
  %v = insertelement <2 x i32> zeroinitializer, i32 %both, i32 0
  %r = insertelement <2 x i32> %v, i32 %word1, i32 1
  ret <2 x i32> %r
}
