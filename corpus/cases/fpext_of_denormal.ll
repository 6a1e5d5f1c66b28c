; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 -passes=instcombine -S %s
; expect: miscompile
; in: 17
; why: The classes inferred for fpext leave out the normal number that a denormal becomes.
target triple = "amdgcn--"

define i1 @fpext_of_denormal(float nofpclass(inf pzero psub norm) %x) "target-cpu"="gfx900" {
  %t1 = fpext float %x to double
  %r = fcmp nnan oge double %t1, 0.000000e+00
  ret i1 %r
}
