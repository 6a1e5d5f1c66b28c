; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; expect: miscompile
; in: 11-22
; why: The multiply becomes the omod of an SDWA add, so it scales before the shift instead of after it.
define float @omod_into_sdwa_from_ir(float %a, float %b) #0 {
  %s = fadd float %a, %b
  %i = bitcast float %s to i32
  %h = shl i32 %i, 16
  %f = bitcast i32 %h to float
  %r = fmul nsz float %f, 4.0
  ret float %r
}

attributes #0 = { "amdgpu-ieee"="false" "denormal-fp-math-f32"="preserve-sign,preserve-sign" }
