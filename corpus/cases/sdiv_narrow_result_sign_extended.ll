; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; expect: miscompile
; in: 11-22
; why: -128 / -1 is 128 in 32 bits, and the last v_bfe_i32 makes -128 of it.
define i32 @sdiv_narrow_result_sign_extended(i8 %x, i8 %y) {
  %a = sext i8 %x to i32
  %b = sext i8 %y to i32
  %r = sdiv i32 %a, %b
  ret i32 %r
}
