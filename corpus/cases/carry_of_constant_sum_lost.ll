; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -O3 %s -o -
; expect: miscompile
; in: 13-22
; absent-in: 11-12
; why: The carry out of a sum of two constants is not passed on to the next part of a wide add.
define i128 @f(i128 %a0) {
  %v0 = or i128 %a0, 340282366920938463168226702252415385599
  %v1 = add i128 %v0, 5
  ret i128 %v1
}
