; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 -passes=instcombine -S %s
; expect: miscompile
; in: 11-12
; why: A select becomes an AND, which is poison when the arm that was not chosen is.
target triple = "amdgcn--"

define i1 @select_to_and_poison(float %x, float %y, i1 %z) "target-cpu"="gfx900" {
  %t3 = fcmp ninf oeq float %x, %y
  %r = select i1 %z, i1 %z, i1 %t3
  ret i1 %r
}
