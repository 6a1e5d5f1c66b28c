; RUN: opt -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -passes=instcombine -S %s
; expect: miscompile
; in: 11-20

declare float @llvm.amdgcn.fmed3.f32(float, float, float)
define float @f(float %a, float %b) {
  %r = call float @llvm.amdgcn.fmed3.f32(float %a, float %b, float 0x7FF8000000000000)
  ret float %r
}
