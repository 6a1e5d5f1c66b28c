; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -O2 %s -o -
; expect: miscompile
; in: 15-16,18-22
; absent-in: 11-14
; why: A vector of bytes that is passed on the stack, a dword for each, is used in the place of its packed copy in an alloca.
define <2 x i8> @f(<16 x i32> %a0, <16 x i32> %a1, <2 x i8> %a2) {
  %v0 = alloca <2 x i8>, addrspace(5)
  store <2 x i8> %a2, ptr addrspace(5) %v0
  %v1 = load volatile <2 x i8>, ptr addrspace(5) %v0
  ret <2 x i8> %v1
}
