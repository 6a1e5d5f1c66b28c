; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 -O1 -global-isel %s -o -
; expect: miscompile|crash
; in: 20-22
; absent-in: 11-19
; why: GlobalISel adds a missing register into a 128-bit product of narrow factors, and a combine then makes the result undefined.
define i64 @f(i64 %a0, i64 %a1) {
  %v0 = zext i64 %a1 to i128
  %v1 = zext i64 %a0 to i128
  %v2 = mul i128 %v0, %v1
  %v3 = lshr i128 %v2, 64
  %v4 = trunc i128 %v3 to i64
  %v5 = call i64 @llvm.abs.i64(i64 %v4, i1 false)
  ret i64 %v5
}

declare i64 @llvm.abs.i64(i64, i1)
