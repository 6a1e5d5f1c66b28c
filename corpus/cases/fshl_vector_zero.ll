; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 11-22
; why: A funnel shift by 0 in one lane of a vector becomes a shift by the whole width, which is poison.
target triple = "amdgcn--"

define <2 x i16> @fshl_vector_zero(<2 x i16> %x) "target-cpu"="gfx900" {
  %r = call <2 x i16> @llvm.fshl.v2i16(<2 x i16> zeroinitializer, <2 x i16> %x, <2 x i16> <i16 1, i16 0>)
  ret <2 x i16> %r
}

declare <2 x i16> @llvm.fshl.v2i16(<2 x i16>, <2 x i16>, <2 x i16>)
