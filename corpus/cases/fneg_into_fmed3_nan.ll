; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; expect: miscompile
; in: 11-22
; why: With a NaN operand med3 returns the minimum of the others, so negating the operands picks the other value instead of negating the result.
define float @fneg_into_fmed3_nan(float %x, float %y, float %z) {
  %middle = call float @llvm.amdgcn.fmed3.f32(float %x, float %y, float %z)
  %r = fneg float %middle
  ret float %r
}

declare float @llvm.amdgcn.fmed3.f32(float, float, float)
