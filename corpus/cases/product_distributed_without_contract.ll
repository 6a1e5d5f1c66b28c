; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010 -O2 -verify-machineinstrs %s -o -
; expect: miscompile
; in: 21-22
; why: (x - 1) * y becomes v_mad of x, y and -y, although no flag allows contraction.
define float @f(float %a0, float %a1) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %v0 = fadd ninf float %a0, 0xBFF0000000000000
  %v1 = fmul float %a1, %v0
  ret float %v1
}
