; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; expect: miscompile
; in: 11-21
; why: The remainder is computed as x - trunc(x / y) * y with a rounded quotient, which is far off once the quotient needs more than 24 bits.
define float @frem_from_rounded_quotient(float %x, float %y) {
  %r = frem float %x, %y
  ret float %r
}
