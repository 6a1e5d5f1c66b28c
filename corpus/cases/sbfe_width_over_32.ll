; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1201 -O3 %s -o -
; expect: miscompile
; in: 18-22
; absent-in: 11-17
; why: A signed bit field of a width over 32 is taken to be all sign bits, so a shift of it is dropped.
define i32 @f(i32 %a0, i32 %a1) {
  %v0 = call i32 @llvm.amdgcn.sbfe.i32(i32 %a0, i32 %a1, i32 37)
  %v1 = shl i32 %v0, 8
  ret i32 %v1
}

declare i32 @llvm.amdgcn.sbfe.i32(i32, i32, i32)
