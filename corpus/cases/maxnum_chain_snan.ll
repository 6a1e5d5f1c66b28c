; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 22
; why: The constants of two minnum or maxnum are joined first, and a signalling NaN then swallows the other.
target triple = "amdgcn--"

define float @maxnum_chain_snan(float %x) "target-cpu"="gfx900" {
  %t1 = call float @llvm.maxnum.f32(float %x, float 0x7FF4000000000000)
  %r = call float @llvm.maxnum.f32(float %t1, float 1.000000e+00)
  ret float %r
}

declare float @llvm.maxnum.f32(float, float)
