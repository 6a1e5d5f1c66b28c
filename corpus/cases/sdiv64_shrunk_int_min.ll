; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 %s
; expect: miscompile
; in: 20-22
; absent-in: 11-19
; why: The 64-bit divide is done in 32 bits and sign-extended, but -2^31 / -1 is +2^31.
define i64 @sdiv64_shrunk_int_min(i32 %x, i32 %y) {
  %a = sext i32 %x to i64
  %b = sext i32 %y to i64
  %r = sdiv i64 %a, %b
  ret i64 %r
}
