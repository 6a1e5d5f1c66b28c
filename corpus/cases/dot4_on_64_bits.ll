; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 %s
; expect: miscompile
; in: 18-22
; why: v_dot4_u32_u8 adds to the low dword of the sum, and the high dword becomes 0.
define i64 @dot4_on_64_bits(<4 x i8> %x, <4 x i8> %y, i64 %sum) {
  %x0 = extractelement <4 x i8> %x, i32 0
  %y0 = extractelement <4 x i8> %y, i32 0
  %x1 = extractelement <4 x i8> %x, i32 1
  %y1 = extractelement <4 x i8> %y, i32 1
  %a0 = zext i8 %x0 to i64
  %b0 = zext i8 %y0 to i64
  %a1 = zext i8 %x1 to i64
  %b1 = zext i8 %y1 to i64
  %p0 = mul i64 %a0, %b0
  %p1 = mul i64 %a1, %b1
  %s = add i64 %p0, %sum
  %r = add i64 %p1, %s
  ret i64 %r
}
