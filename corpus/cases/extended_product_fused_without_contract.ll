; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2 %s -o -
; expect: miscompile
; in: 11-22
; why: A product of halves is fused with a sum across fpext, although no flag allows contraction.
define float @f(half %a0, half %a1, float %a2) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %v0 = fmul half %a0, %a1
  %v1 = fpext half %v0 to float
  %v2 = fadd float %v1, %a2
  ret float %v2
}
