; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 11, 22
; why: minimum with a vector of undef and NaN gives that vector, but the undef lane is NaN when the other operand is.
target triple = "amdgcn--"

define <2 x float> @minimum_undef_lane(<2 x float> %x) "target-cpu"="gfx900" {
  %r = call <2 x float> @llvm.minimum.v2f32(<2 x float> %x, <2 x float> <float undef, float 0x7FF8000000000000>)
  ret <2 x float> %r
}

declare <2 x float> @llvm.minimum.v2f32(<2 x float>, <2 x float>)
