; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -mattr=+real-true16 -global-isel %s
; expect: miscompile
; in: 21-22
; absent-in: 11-14,18-20
; why: Both v_fma_mix_f32 read v0 with op_sel clear, so the second element is multiplied by the first half.
define <2 x float> @gisel_mix_reads_low_half(<2 x half> %x, <2 x float> %y, <2 x float> %z) {
  %wide = fpext <2 x half> %x to <2 x float>
  %r = call <2 x float> @llvm.fma.v2f32(<2 x float> %y, <2 x float> %wide, <2 x float> %z)
  ret <2 x float> %r
}

declare <2 x float> @llvm.fma.v2f32(<2 x float>, <2 x float>, <2 x float>)
