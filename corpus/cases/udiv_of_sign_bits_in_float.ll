; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O0 %s
; expect: miscompile
; in: 11-22
; why: A negative dividend is near 2^32 as an unsigned number. It is converted to float, and the quotient is masked to 22 bits.
define i32 @udiv_of_sign_bits_in_float(i32 %x, i32 %y) {
  %a = ashr i32 %x, 9
  %b = and i32 %y, 65535
  %r = udiv i32 %a, %b
  ret i32 %r
}
