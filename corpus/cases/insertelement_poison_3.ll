; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 -passes=instcombine -S %s
; expect: miscompile
; in: 14-17
; why: An undef element that is still observed becomes poison.
target triple = "amdgcn--"

define <2 x half> @insertelement_poison_3(half %x) "target-cpu"="gfx900" {
  %t1 = insertelement <2 x half> undef, half %x, i32 0
  %r = shufflevector <2 x half> %t1, <2 x half> %t1, <2 x i32> <i32 3, i32 2>
  ret <2 x half> %r
}
