; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx908 -O2 %s -o -
; expect: miscompile
; in: 21-22
; absent-in: 11-14
; why: On gfx908, a copy between AGPRs goes through a VGPR that the caller expects to be kept.
define half @f(<8 x i32> %a0, <4 x i32> %a1, <8 x i32> %a2, <8 x i32> %a3, <3 x i32> %a4, <8 x i32> %a5, <8 x i32> %a6, half %a7, ptr addrspace(1) %a8, ptr addrspace(1) %a9, ptr addrspace(1) %a10, half %a11, half %a12, i1 %a13) "amdgpu-num-vgpr"="44" {
bb0:
  br i1 %a13, label %bb2, label %bb1

bb1:
  %v0 = fadd half %a11, %a12
  %v1 = fadd half %a7, %v0
  br label %bb2

bb2:
  %v2 = phi half [ %a7, %bb0 ], [ %v1, %bb1 ]
  store <8 x i32> %a0, ptr addrspace(1) %a8, align 16
  store <4 x i32> %a1, ptr addrspace(1) %a9, align 16
  store <8 x i32> %a2, ptr addrspace(1) %a10, align 16
  store <8 x i32> %a3, ptr addrspace(1) %a9, align 16
  store <8 x i32> %a5, ptr addrspace(1) %a10, align 16
  store <8 x i32> %a6, ptr addrspace(1) %a9, align 16
  ret half %v2
}
