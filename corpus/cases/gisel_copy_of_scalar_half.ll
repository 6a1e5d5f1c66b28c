; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O0 -global-isel %s -o -
; expect: crash
; in: 21-22
; absent-in: 11-17
; why: GlobalISel leaves a copy of half a scalar register that cannot be expanded, where 16-bit registers are used.
define <6 x i16> @f(<6 x i16> inreg %a0) {
  %v0 = and <6 x i16> %a0, <i16 7, i16 7, i16 7, i16 7, i16 7, i16 7>
  ret <6 x i16> %v0
}
