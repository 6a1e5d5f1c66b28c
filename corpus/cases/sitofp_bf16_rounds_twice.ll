; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 %s
; expect: miscompile
; in: 20-22
; absent-in: 11-19
; why: The conversion to f32 can land on the midpoint of two bfloats, and v_cvt_pk_bf16_f32 then breaks a tie that was none.
define bfloat @sitofp_bf16_rounds_twice(i64 %x) {
  %r = sitofp i64 %x to bfloat
  ret bfloat %r
}
