; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010 -mattr=+wavefrontsize64 -O2 %s -o -
; expect: miscompile
; in: 18-22
; absent-in: 11-14
; why: Registers that are spilled in a branch are reloaded after a loop in it, where no lane is on.
define i106 @f(<8 x i32> %a0, <8 x i32> %a1, <4 x i32> %a2, i106 %a3, ptr addrspace(1) %a4, ptr addrspace(1) %a5) "amdgpu-num-vgpr"="41" {
bb0:
  %v0 = urem i106 %a3, 106
  br i1 true, label %bb1, label %bb2

bb1:
  br label %bb2

bb2:
  %v1 = phi i106 [ %v0, %bb0 ], [ 12267084809016851824383, %bb1 ]
  store <8 x i32> %a0, ptr addrspace(1) %a4, align 16
  store <8 x i32> %a1, ptr addrspace(1) %a5, align 16
  store <4 x i32> %a2, ptr addrspace(1) %a4, align 16
  ret i106 %v1
}
