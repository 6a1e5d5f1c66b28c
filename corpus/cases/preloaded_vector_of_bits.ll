; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 %s
; expect: miscompile
; in: 18-22
; absent-in: 11-16
; why: The three bits are bits 0 to 2 of the argument's byte. The code takes bits 0, 8 and 16 of the dword.
define amdgpu_kernel void @preloaded_vector_of_bits(<3 x i1> inreg %x, ptr addrspace(1) %out) {
  store <3 x i1> %x, ptr addrspace(1) %out
  ret void
}
