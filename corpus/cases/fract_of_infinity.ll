; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; expect: miscompile
; in: 17-22
; absent-in: 11-16
; why: For an infinity the difference is NaN and minnum gives the constant, but v_fract_f32 gives NaN.
define float @fract_of_infinity(float nofpclass(snan) %x) {
  %floor = call float @llvm.floor.f32(float %x)
  %part = fsub float %x, %floor
  %below = call float @llvm.minnum.f32(float %part, float 0x3FEFFFFFE0000000)
  %nan = fcmp uno float %x, 0.0
  %r = select i1 %nan, float %x, float %below
  ret float %r
}

declare float @llvm.floor.f32(float)
declare float @llvm.minnum.f32(float, float)
