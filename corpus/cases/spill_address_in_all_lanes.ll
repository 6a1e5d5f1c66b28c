; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O0 %s -o -
; expect: miscompile
; in: 18-22
; absent-in: 11-17
; why: The address of a whole-wave spill is formed in a free VGPR with all lanes on, which overwrites the lanes that the caller has off.
define bfloat @f(i32 inreg %a0, bfloat %a1, i64 %a2) {
bb0:
  %v0 = alloca [1024 x i32], align 4, addrspace(5)
  store i32 0, ptr addrspace(5) %v0, align 4
  %v1 = icmp eq i32 %a0, 0
  br i1 %v1, label %bb1, label %bb2

bb1:
  br label %bb2

bb2:
  %v2 = icmp ult i64 %a2, 3
  br i1 %v2, label %bb2, label %bb3

bb3:
  ret bfloat %a1
}
