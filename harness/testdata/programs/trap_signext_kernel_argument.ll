; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 %s
; absent-in: 11-17
; trips: one that does not extend a kernel's signext argument to its byte

define amdgpu_kernel void @k(i6 inreg signext %x, ptr addrspace(1) %out) {
  %wide = sext i6 %x to i8
  store i8 %wide, ptr addrspace(1) %out
  ret void
}
