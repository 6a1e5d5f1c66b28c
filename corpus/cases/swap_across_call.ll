; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -O3 -global-isel %s
; expect: miscompile
; in: 14-22
; absent-in: 11-13
; why: The high dword waits in v3 while the second callee overwrites v1. si-shrink-instructions has the swap read it from v1.
define internal double @same(double %x, <3 x i8> %unused) {
  ret double %x
}

define internal i32 @size(i32 %x) {
  %r = call i32 @llvm.abs.i32(i32 %x, i1 true)
  ret i32 %r
}

define { i1, double, i32 } @swap_across_call(double %x, i32 %y, i1 %z) {
  %kept = call double @same(double %x, <3 x i8> <i8 127, i8 -128, i8 105>)
  %dropped = call i32 @size(i32 %y)
  %first = insertvalue { i1, double, i32 } poison, i1 %z, 0
  %r = insertvalue { i1, double, i32 } %first, double %kept, 1
  ret { i1, double, i32 } %r
}

declare i32 @llvm.abs.i32(i32, i1)
