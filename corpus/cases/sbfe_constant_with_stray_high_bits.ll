; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1036 -O2 %s -o -
; expect: miscompile
; in: 20-22
; absent-in: 11-14
; why: A signed bit field of a constant is folded to a value with bits set above its 32, which a later shift brings in.
define i32 @f() {
  %v0 = call i32 @llvm.amdgcn.sbfe.i32(i32 -2147483647, i32 27, i32 18)
  %v1 = lshr i32 %v0, 8
  ret i32 %v1
}

declare i32 @llvm.amdgcn.sbfe.i32(i32, i32, i32)
