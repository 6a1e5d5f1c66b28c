; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 11-22
; why: fabs is dropped from an nsz square root, which may be -0.
target triple = "amdgcn--"

define float @fabs_of_nsz_sqrt(float %x) "target-cpu"="gfx900" {
  %t1 = call nnan nsz float @llvm.sqrt.f32(float %x)
  %r = call float @llvm.fabs.f32(float %t1)
  ret float %r
}

declare float @llvm.sqrt.f32(float)
declare float @llvm.fabs.f32(float)
