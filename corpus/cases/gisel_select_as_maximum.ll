; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx12-generic -O2 -global-isel %s -o -
; expect: miscompile
; in: 21-22
; absent-in: 11-20
; why: GlobalISel turns a select between a value and zero into a minimum or a maximum that orders the two zeros.
define float @f(float %a0) {
  %v0 = fcmp olt float %a0, 0x0000000000000000
  %v1 = select i1 %v0, float 0x0000000000000000, float %a0
  ret float %v1
}
