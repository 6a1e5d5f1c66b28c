; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; expect: miscompile
; in: 11-22
; why: -0 is not less than 0, so the select gives -0. v_max_f32 takes +0 for the greater.
define float @select_nnan_as_max_zero(float %x) {
  %less = fcmp nnan olt float %x, 0.0
  %r = select nnan i1 %less, float 0.0, float %x
  ret float %r
}
