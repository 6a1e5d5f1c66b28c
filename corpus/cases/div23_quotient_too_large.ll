; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx904 -O3 %s -o -
; expect: miscompile
; in: 19-22
; absent-in: 11-18
; why: A division of 23 bits and a sign is done in float, whose quotient is one too large where v_rcp_f32 errs upwards.
define i64 @f(i64 range(i64 1, 8388608) %a0, i64 %a1) {
  %v0 = or i64 %a0, 1
  %v1 = sdiv i64 %a0, %v0
  ret i64 %v1
}
