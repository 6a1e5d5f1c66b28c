; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 %s
; expect: miscompile
; in: 18-22
; absent-in: 11-14
; why: The masks go because the 24-bit multiply needs none, and then v_mad_u64_u32 multiplies all 32 bits.
define i64 @mad64_drops_24_bit_mask(i32 %x, i32 %y, i64 %sum) {
  %a = and i32 %x, 16777215
  %b = and i32 %y, 16777215
  %wa = zext i32 %a to i64
  %wb = zext i32 %b to i64
  %product = mul i64 %wa, %wb
  %r = add i64 %product, %sum
  ret i64 %r
}
