; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 -passes=instcombine -S %s
; expect: miscompile
; in: 11-18
; why: maximum with a positive constant is taken to be positive, but its NaN may have either sign.
target triple = "amdgcn--"

define float @copysign_of_maximum(float %x) "target-cpu"="gfx900" {
  %t1 = call float @llvm.maximum.f32(float %x, float 1.000000e+00)
  %r = call float @llvm.copysign.f32(float %t1, float 0x7FF0000000000000)
  ret float %r
}

declare float @llvm.maximum.f32(float, float)
declare float @llvm.copysign.f32(float, float)
