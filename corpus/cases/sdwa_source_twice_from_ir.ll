; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; expect: miscompile
; in: 19, 21-22
; why: Two shifts right by 16, whose blocks are laid out in reverse order, become one selection of the high half.
define i32 @sdwa_source_twice_from_ir(i32 %x, i32 %y, i1 inreg %p, i1 inreg %q) {
  br i1 %q, label %def, label %none
use:
  %sign = lshr i32 %high, 16
  %r = xor i32 %sign, %y
  ret i32 %r
def:
  %high = ashr i32 %x, 16
  br i1 %p, label %use, label %out
out:
  %sum = add i32 %high, %y
  ret i32 %sum
none:
  ret i32 0
}
