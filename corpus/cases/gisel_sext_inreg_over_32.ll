; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel %s
; expect: miscompile
; in: 12-22
; why: The high dword should be the low 8 bits of v1, extended. v_bfe_i32 takes them from v0.
define i64 @gisel_sext_inreg_over_32(i64 %x) {
  %up = shl i64 %x, 24
  %r = ashr i64 %up, 24
  ret i64 %r
}
