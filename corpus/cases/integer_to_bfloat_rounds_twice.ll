; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 %s
; expect: miscompile
; in: 18-22
; absent-in: 11-17
; why: The integer is rounded to f32 first, which makes a tie of a value just below one.
define bfloat @integer_to_bfloat_rounds_twice(i64 %x) {
  %r = sitofp i64 %x to bfloat
  ret bfloat %r
}
