; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2 -global-isel %s -o -
; expect: miscompile
; in: 21-22
; absent-in: 11-20
; why: GlobalISel loads a vector of 24-bit integers, such as a kernel argument, as if each lane filled a dword.
define amdgpu_kernel void @f(<3 x i24> %a0, ptr addrspace(1) %a1) {
  store <3 x i24> %a0, ptr addrspace(1) %a1, align 16
  ret void
}
