; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -O3 -global-isel %s -o -
; expect: miscompile|crash
; in: 18-19,21-22
; absent-in: 11-17,20
; why: GlobalISel takes min(x, 1) under a maximum with nnan for a clamp, which gives 0 for a NaN and not 1.
define float @f(float %a0) {
  %v0 = call float @llvm.minimumnum.f32(float %a0, float 0x3FF0000000000000)
  %v1 = call nnan float @llvm.maximumnum.f32(float %v0, float 0x0000000000000000)
  ret float %v1
}

declare float @llvm.minimumnum.f32(float, float)
declare float @llvm.maximumnum.f32(float, float)
