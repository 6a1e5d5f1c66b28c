; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -mattr=+real-true16 -O1 %s -o -
; expect: miscompile
; in: 15-22
; absent-in: 11-14
; why: The AND of a compare with EXEC is erased before a branch although its SCC is read.
define amdgpu_kernel void @f(ptr addrspace(1) %a0, i32 %a1, ptr %a2) {
bb0:
  br label %bb1

bb1:
  %v0 = phi i16 [ 0, %bb0 ], [ %v1, %bb1 ]
  %v1 = add i16 %v0, 1
  %v2 = load i16, ptr addrspace(1) %a0, align 16
  %v3 = icmp ule i16 %v1, %v2
  br i1 %v3, label %bb1, label %bb2

bb2:
  %v4 = select i1 %v3, i32 0, i32 %a1
  store i32 %v4, ptr %a2, align 16
  ret void
}
