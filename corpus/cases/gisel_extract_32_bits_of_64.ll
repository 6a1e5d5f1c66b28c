; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel %s
; expect: miscompile
; in: 13-22
; why: v_bfe_u32 reads five bits of its width, so a width of 32 gives 0.
define i64 @gisel_extract_32_bits_of_64(i64 %x) {
  %down = lshr i64 %x, 1
  %r = and i64 %down, 4294967295
  ret i64 %r
}
