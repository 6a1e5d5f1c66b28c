; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010 %s
; expect: miscompile
; in: 14-15
; why: The multiply by 2 becomes the omod of an f16 fmac, which then changes its form and loses it.
define half @fmac_f16_loses_omod_from_ir(half %a, half %b, half %c) #0 {
  %m = call half @llvm.fma.f16(half %a, half %b, half %c)
  %r = fmul nsz half %m, 2.0
  ret half %r
}

declare half @llvm.fma.f16(half, half, half)

attributes #0 = { "amdgpu-ieee"="false" "denormal-fp-math"="preserve-sign,preserve-sign" }
