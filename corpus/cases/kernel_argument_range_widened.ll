; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; expect: invalid
; in: 20-22
; absent-in: 11-18
; why: A narrow kernel argument is loaded as a dword, and its range is copied onto that load.
define amdgpu_kernel void @kernel_argument_range_widened(i8 range(i8 0, 9) %x, ptr addrspace(1) %out) {
  store i8 %x, ptr addrspace(1) %out
  ret void
}
