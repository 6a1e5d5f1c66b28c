; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx906 %s
; expect: miscompile
; in: 17-22
; why: For a product of -0, the sum with +0 is +0. The addend that changes nothing is -0.
define half @mix_product_loses_negative_zero(half %x, float %y) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %wide = fpext half %x to float
  %product = fmul float %wide, %y
  %r = fptrunc float %product to half
  ret half %r
}
