; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; expect: miscompile
; in: 11-22
; why: A clamped max(x, |x|) is taken for a plain clamp of x, and the fabs is lost.
define float @clamp_one_modifier_from_ir(float %a, float %b) {
  %x = fadd float %a, %b
  %y = call float @llvm.fabs.f32(float %x)
  %m = call float @llvm.maxnum.f32(float %x, float %y)
  %p = call float @llvm.maxnum.f32(float %m, float 0.0)
  %r = call float @llvm.minnum.f32(float %p, float 1.0)
  ret float %r
}

declare float @llvm.fabs.f32(float)
declare float @llvm.maxnum.f32(float, float)
declare float @llvm.minnum.f32(float, float)
