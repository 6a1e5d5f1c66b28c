; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; trips: one that takes every signalling NaN for a positive one where the magnitude is only known to lie in a range

define float @copysign_of_signalling_nan(float %x, float %y) {
  %log = call float @llvm.log2.f32(float %x)
  %bits = bitcast float %y to i32
  %quiet.off = and i32 %bits, -4194305
  %nan.bits = or i32 %quiet.off, 2139095041
  %nan = bitcast i32 %nan.bits to float
  %r = call float @llvm.copysign.f32(float %log, float %nan)
  ret float %r
}

declare float @llvm.log2.f32(float)
declare float @llvm.copysign.f32(float, float)
