; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1201 -O3 -global-isel %s -o -
; expect: miscompile
; in: 18-22
; absent-in: 11-17
; why: GlobalISel too takes +0 - x for a neg modifier, which gives -0 for +0.
define float @f(float inreg %a0, float %a1) {
  %v0 = fsub float 0x0000000000000000, %a0
  %v1 = fmul float %v0, %a1
  ret float %v1
}
