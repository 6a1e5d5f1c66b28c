; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1201 -O1 %s -o -
; expect: miscompile
; in: 18-22
; absent-in: 11-17
; why: A constant vector of 24-bit integers is stored with a dword for each.
define void @f(ptr addrspace(1) %a0) {
  store <4 x i24> <i24 1, i24 1, i24 1, i24 1>, ptr addrspace(1) %a0, align 16
  ret void
}
