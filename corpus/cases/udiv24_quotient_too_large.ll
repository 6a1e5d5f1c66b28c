; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; expect: miscompile
; in: 19-22
; why: The float estimate of a 24-bit quotient can round up to the next integer, and the fix-up only ever adds (the example needs the reciprocal rounded to nearest or up, and FuzzX m040 reports this same quotient from a gfx950).
define i32 @udiv24_quotient_too_large(i32 %x, i32 %y) {
  %a = and i32 %x, 16777215
  %b = and i32 %y, 16777215
  %r = udiv i32 %a, %b
  ret i32 %r
}
