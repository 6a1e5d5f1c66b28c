; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -O2 -global-isel %s -o -
; expect: miscompile
; in: 17-22
; absent-in: 11-16
; why: GlobalISel indexes a scalar vector of 64-bit elements with s_movrel by the element, where M0 counts dwords.
define amdgpu_kernel void @f(<16 x i64> %a0, ptr %a1, i64 %a2, i8 %a3) {
  %v0 = insertelement <16 x i64> %a0, i64 %a2, i8 %a3
  store <16 x i64> %v0, ptr %a1, align 16
  ret void
}
