; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 %s
; expect: miscompile
; in: 20-22
; absent-in: 11-19
; why: When an inner value is used twice, the matcher reuses its source slot for one of that value's operands and builds the wrong v_bitop3_b32 truth table.
define i32 @bitop3_shared_subexpression(i32 %a, i32 %b, i32 %c) {
  %either = xor i32 %a, %c
  %both = and i32 %b, %c
  %meet = and i32 %either, %both
  %join = or i32 %either, %both
  %r = xor i32 %meet, %join
  ret i32 %r
}
