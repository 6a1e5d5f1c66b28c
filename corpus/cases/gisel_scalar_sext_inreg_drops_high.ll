; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel %s
; expect: miscompile
; in: 18-22
; absent-in: 11-17
; why: The add of the high dwords is gone, and s_bfe_i64 takes 52 bits of a pair whose second register nothing has written.
define i64 @gisel_scalar_sext_inreg_drops_high(i64 inreg %x, i64 inreg %y) {
  %sum = add i64 %x, %y
  %up = shl i64 %sum, 12
  %r = ashr i64 %up, 12
  ret i64 %r
}
