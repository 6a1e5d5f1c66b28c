; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -global-isel %s
; expect: crash
; in: 17-22
; absent-in: 11-12
; why: The expansion of a 128-bit multiply whose high halves are zero leaves an add with carry without an addend.
define i128 @gisel_wide_multiply_of_halves(i64 %x, i64 %y) {
  %a = zext i64 %x to i128
  %b = zext i64 %y to i128
  %r = mul i128 %a, %b
  ret i128 %r
}
