; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; expect: miscompile
; in: 21-22
; absent-in: 11-19
; why: In IEEE mode, the first step of v_min3_f32 makes a quiet NaN of a signalling x, so y is lost and z is the result.
define float @minimumnum_into_min3_snan(float %x, float %y, float %z) {
  %xy = call float @llvm.minimumnum.f32(float %x, float %y)
  %r = call float @llvm.minimumnum.f32(float %xy, float %z)
  ret float %r
}

declare float @llvm.minimumnum.f32(float, float)
