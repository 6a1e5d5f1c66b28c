; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1201 -mattr=+wavefrontsize64 -O2 -global-isel %s -o -
; expect: miscompile|crash
; in: 18,20-22
; absent-in: 11-17
; why: A scalar is folded into a DPP add by exchanging its sources, so DPP acts on the other one.
define i64 @f(i64 inreg %a0, i64 %a1) {
  %v0 = call i64 @llvm.amdgcn.update.dpp.i64(i64 zeroinitializer, i64 %a0, i32 365, i32 15, i32 15, i1 true)
  %v1 = add i64 %v0, %a1
  ret i64 %v1
}

declare i64 @llvm.amdgcn.update.dpp.i64(i64, i64, i32, i32, i32, i1)
