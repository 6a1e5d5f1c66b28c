; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel %s
; expect: miscompile
; in: 17-22
; absent-in: 11-14
; why: The variable has been given its address in the kernel's LDS, and SelectionDAG uses that. GlobalISel warns, and writes s_trap 2 before the store.
@shared = internal addrspace(3) global i32 poison
define internal void @callee() noinline {
  store i32 1, ptr addrspace(3) @shared
  ret void
}

define amdgpu_kernel void @gisel_lds_in_callee(ptr addrspace(1) %out) {
  call void @callee()
  store i32 1, ptr addrspace(1) %out
  ret void
}
