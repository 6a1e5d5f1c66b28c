; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; expect: miscompile
; in: 11-22
; why: A float multiply by 2 becomes the omod of a conversion whose result is an integer.
define float @omod_other_type_from_ir(float %x) #0 {
  %i = fptosi float %x to i32
  %f = bitcast i32 %i to float
  %r = fmul nsz float %f, 2.0
  ret float %r
}

attributes #0 = { "amdgpu-ieee"="false" "denormal-fp-math"="preserve-sign,preserve-sign" }
