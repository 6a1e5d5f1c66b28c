; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 22
; why: The constants of two minnum or maxnum are joined first, and a signalling NaN then swallows the other.
target triple = "amdgcn--"

define float @maxnum_chain_snan_2(float %x) "target-cpu"="gfx900" {
  %t1 = call float @llvm.amdgcn.fmed3.f32(float %x, float 0x7FFDAB03A0000000, float -2.000000e+00)
  %r = call float @llvm.amdgcn.fmed3.f32(float %t1, float 0x7FFDAB03A0000000, float 0x7FF4000000000000)
  ret float %r
}

declare float @llvm.amdgcn.fmed3.f32(float, float, float)
