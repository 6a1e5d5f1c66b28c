; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -O2 %s -o -
; expect: miscompile
; in: 17-22
; absent-in: 11-16
; why: A negation moves into a source of a legacy multiply, whose zero is always +0.
define float @f(float %a0, float %a1) {
  %v0 = call float @llvm.amdgcn.fmul.legacy(float %a1, float %a0)
  %v1 = fneg float %v0
  ret float %v1
}

declare float @llvm.amdgcn.fmul.legacy(float, float)
