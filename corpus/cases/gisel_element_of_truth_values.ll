; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O1 -global-isel %s
; expect: crash
; in: 21-22
; absent-in: 11-14
; why: llc crashes on a uniform element of a vector of truth values at a variable index.
define amdgpu_kernel void @gisel_element_of_truth_values(ptr addrspace(1) %out, i32 %i, <2 x i32> %x) {
  %bits = trunc <2 x i32> %x to <2 x i1>
  %r = extractelement <2 x i1> %bits, i32 %i
  store i1 %r, ptr addrspace(1) %out
  ret void
}
