; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200 -O3 -global-isel %s -o -
; expect: crash
; in: 18-22
; absent-in: 11-17
; why: GlobalISel crashes on a vector of 24-bit integers that it splits into dwords.
define amdgpu_kernel void @f(ptr addrspace(1) %a0, <4 x i24> %a1) {
  store <4 x i24> %a1, ptr addrspace(1) %a0, align 16
  ret void
}
