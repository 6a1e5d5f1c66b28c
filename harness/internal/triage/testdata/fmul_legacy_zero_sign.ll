; RUN: opt -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -passes=instcombine -S %s
; expect: miscompile
; in: 12-22

declare float @llvm.amdgcn.fmul.legacy(float, float)
define float @f(float %x) {
  %r = call float @llvm.amdgcn.fmul.legacy(float %x, float 3.0)
  ret float %r
}
