; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -mattr=+enable-flat-scratch -O1 %s -o -
; expect: miscompile
; in: 21-22
; absent-in: 11-12
; why: copysign of two halves takes its signs from the wrong bits of two doubles that were truncated.
define <2 x half> @f(<2 x double> %a0, <2 x half> %a1) {
  %v0 = fptrunc <2 x double> %a0 to <2 x half>
  %v1 = call <2 x half> @llvm.copysign.v2f16(<2 x half> %a1, <2 x half> %v0)
  ret <2 x half> %v1
}

declare <2 x half> @llvm.copysign.v2f16(<2 x half>, <2 x half>)
