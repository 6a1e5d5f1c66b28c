; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -mattr=+real-true16 -O0 %s -o -
; expect: miscompile
; in: 15-22
; absent-in: 11-14
; why: SelectionDAG too does a 64-bit signed division in 32 bits, where -2^31 / -1 overflows.
define i64 @f(i32 %a0, i32 %a1) {
  %v0 = sext i32 %a0 to i64
  %v1 = sext i32 %a1 to i64
  %v2 = sdiv i64 %v0, %v1
  ret i64 %v2
}
