; RUN: opt -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -passes=instcombine -S %s
; expect: miscompile
; in: 11-22

declare float @llvm.amdgcn.rcp.f32(float)
define float @f() {
  %r = call float @llvm.amdgcn.rcp.f32(float 0x3800000000000000)
  ret float %r
}
