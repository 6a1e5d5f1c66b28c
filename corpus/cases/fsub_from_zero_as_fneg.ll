; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; expect: miscompile
; in: 17-22
; why: +0 - x is folded into a neg modifier without nsz, but for x = +0 the difference is +0 and the negation is -0.
define float @fsub_from_zero_as_fneg(float %x, float %y) {
  %d = fsub float 0.0, %x
  %r = fmul float %d, %y
  ret float %r
}
