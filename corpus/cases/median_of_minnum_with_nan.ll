; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; expect: miscompile
; in: 16-22
; why: With a NaN for z the IR gives the greater of the other two, and v_med3_f32 the lesser.
define float @median_of_minnum_with_nan(float %x, float %z) {
  %low = call float @llvm.minnum.f32(float %x, float -5.5)
  %high = call float @llvm.maxnum.f32(float %x, float -5.5)
  %capped = call float @llvm.minnum.f32(float %z, float %high)
  %r = call float @llvm.maxnum.f32(float %low, float %capped)
  ret float %r
}

declare float @llvm.minnum.f32(float, float)
declare float @llvm.maxnum.f32(float, float)
