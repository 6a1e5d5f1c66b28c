; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
target triple = "amdgcn--"

define float @legacy_multiply(float %x) "target-cpu"="gfx900" {
  %r = call float @llvm.amdgcn.fmul.legacy(float %x, float 1.000000e+00)
  ret float %r
}

declare float @llvm.amdgcn.fmul.legacy(float, float)
