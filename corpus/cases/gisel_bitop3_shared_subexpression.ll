; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 -global-isel %s
; expect: miscompile
; in: 20-22
; absent-in: 11-19
; why: GlobalISel's own copy of the v_bitop3_b32 matcher also reuses the source slot of a value that is used twice, and builds the wrong truth table.
define i32 @gisel_bitop3_shared_subexpression(i32 %a, i32 %b, i32 %c) {
  %either = xor i32 %a, %c
  %both = and i32 %b, %c
  %meet = and i32 %either, %both
  %join = or i32 %either, %both
  %r = xor i32 %meet, %join
  ret i32 %r
}
