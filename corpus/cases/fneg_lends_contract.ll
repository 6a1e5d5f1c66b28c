; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -mattr=-real-true16 -O3 %s -o -
; expect: miscompile
; in: 15-22
; absent-in: 11-14
; why: A negated difference takes the flags of its negation, and is then fused with a product although it has no flag for that.
define float @f(float %a0, float %a1, float %a2) {
  %v0 = fmul contract nsz float %a0, %a1
  %v1 = fsub float %v0, %a2
  %v2 = fneg contract nsz float %v1
  ret float %v2
}
