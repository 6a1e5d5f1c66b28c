; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -O3 %s -o -
; expect: miscompile
; in: 11-22
; why: A DPP move is combined into a reversed subtraction, where DPP acts on the other source.
define i32 @f(i32 %a0, i32 %a1) {
  %v0 = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %a0, i32 124, i32 2, i32 6, i1 false)
  %v1 = sub i32 %a1, %v0
  ret i32 %v1
}

declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32, i32, i32, i1)
