; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 -passes=instcombine -S %s
; expect: miscompile
; in: 11
; why: maximum and minimum propagate a NaN even against an infinity.
target triple = "amdgcn--"

define float @maximum_infinity(float %x) "target-cpu"="gfx900" {
  %r = call float @llvm.maximum.f32(float %x, float 0x7FF0000000000000)
  ret float %r
}

declare float @llvm.maximum.f32(float, float)
