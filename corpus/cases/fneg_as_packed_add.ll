; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -O2 %s -o -
; expect: miscompile
; in: 13-22
; absent-in: 11-12
; why: fneg of two floats becomes a packed add, which quiets a signalling NaN.
define <2 x float> @f(<2 x float> %a0) {
  %v0 = fneg <2 x float> %a0
  ret <2 x float> %v0
}
