; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; expect: miscompile
; in: 11-22
; why: The shift becomes a byte selection of a float source, which has no sign extension.
define float @sdwa_sext_for_float_from_ir(i32 %x, float %y) {
  %top = ashr i32 %x, 24
  %f = bitcast i32 %top to float
  %r = fmul float %f, %y
  ret float %r
}
