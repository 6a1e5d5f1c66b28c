; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 -passes=instcombine -S %s
; expect: miscompile
; in: 11
; why: A select of undef becomes its other arm, which may be poison.
target triple = "amdgcn--"

define i32 @select_undef_poison(i32 %x, i32 %y, i1 %z) "target-cpu"="gfx900" {
  %t3 = lshr i32 %x, %y
  %r = select i1 %z, i32 undef, i32 %t3
  ret i32 %r
}
