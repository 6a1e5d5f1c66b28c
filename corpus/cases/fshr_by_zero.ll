; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 -passes=instcombine -S %s
; expect: miscompile
; in: 11-18
; why: A funnel shift right by 0 gives its second operand, and the shift left that replaces it gives the first.
target triple = "amdgcn--"

define <2 x i16> @fshr_by_zero(<2 x i16> %x, <2 x i16> %y) "target-cpu"="gfx900" {
  %r = call <2 x i16> @llvm.fshr.v2i16(<2 x i16> %y, <2 x i16> %x, <2 x i16> <i16 1, i16 0>)
  ret <2 x i16> %r
}

declare <2 x i16> @llvm.fshr.v2i16(<2 x i16>, <2 x i16>, <2 x i16>)
