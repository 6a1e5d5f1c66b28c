; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -O0 %s -o -
; expect: miscompile|invalid
; in: 13-22
; absent-in: 11-12
; why: A block that branches to itself in an irreducible loop gets its own old value from its PHI, and not the new one.
define i2 @f(i32 %a0, i1 %a1, i32 %a2, i2 %a3) {
bb0:
  br i1 %a1, label %bb1, label %bb2

bb1:
  br label %bb2

bb2:
  %v0 = phi i32 [ 0, %bb0 ], [ %a2, %bb1 ], [ %v1, %bb2 ]
  %v1 = add i32 %v0, 1
  %v2 = icmp ult i32 %v1, %a0
  br i1 %v2, label %bb2, label %bb3

bb3:
  br i1 %v2, label %bb1, label %bb4

bb4:
  ret i2 %a3
}
