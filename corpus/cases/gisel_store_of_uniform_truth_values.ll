; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1150 -O0 -global-isel %s
; expect: crash
; in: 22
; absent-in: 11-16
; why: llc crashes where it expands the copies that pack a uniform vector of truth values for a store.
define amdgpu_kernel void @gisel_store_of_uniform_truth_values(<4 x i16> %x, ptr %out) {
  %c = icmp ule <4 x i16> %x, %x
  store <4 x i1> %c, ptr %out, align 8
  ret void
}
