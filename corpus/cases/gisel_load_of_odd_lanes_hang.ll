; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel %s
; expect: timeout
; in: 15-22
; absent-in: 11-14
; why: GlobalISel does not finish on a load of a vector of odd integers.
define <4 x i19> @gisel_load_of_odd_lanes_hang(ptr addrspace(1) %p) {
  %v = load <4 x i19>, ptr addrspace(1) %p
  ret <4 x i19> %v
}
