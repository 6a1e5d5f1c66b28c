; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1150 -O2 %s -o -
; expect: miscompile
; in: 22
; absent-in: 11-16
; why: A select of the constant that "fcmp one" compares with takes the compared value instead, although that may be NaN.
define double @f(double %a0, double %a1) {
  %v0 = fcmp one double %a1, 0x7040000000000000
  %v1 = select i1 %v0, double %a0, double 0x7040000000000000
  ret double %v1
}
