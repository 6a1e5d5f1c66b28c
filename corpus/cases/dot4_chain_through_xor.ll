; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a %s
; expect: miscompile
; in: 18-22
; absent-in: 11-12
; why: The dot4 matcher follows the chain of sums through a node that is not an add, so the xor is computed as an addition.
define i32 @dot4_chain_through_xor(i8 %a, i8 %b, i8 %c, i8 %d, i32 %k) {
  %a32 = zext i8 %a to i32
  %b32 = zext i8 %b to i32
  %c32 = zext i8 %c to i32
  %d32 = zext i8 %d to i32
  %ab = mul i32 %a32, %b32
  %cd = mul i32 %c32, %d32
  %mixed = xor i32 %cd, %k
  %r = add i32 %ab, %mixed
  ret i32 %r
}
