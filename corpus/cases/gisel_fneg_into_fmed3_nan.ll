; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -global-isel %s
; expect: miscompile
; in: 15-22
; absent-in: 11-14
; why: With a NaN operand med3 returns the minimum of the others, so GlobalISel's negation of the operands picks the other value.
define float @gisel_fneg_into_fmed3_nan(float %x, float %y, float %z) {
  %middle = call float @llvm.amdgcn.fmed3.f32(float %x, float %y, float %z)
  %r = fneg float %middle
  ret float %r
}

declare float @llvm.amdgcn.fmed3.f32(float, float, float)
