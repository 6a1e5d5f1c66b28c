; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel %s
; expect: crash
; in: 17-22
; why: The combiner that runs after register banks are chosen crashes on a clamp to the range from 0 to 1.
define float @gisel_clamp_combine_crash(float %x) {
  %floor = call nnan float @llvm.maxnum.f32(float %x, float 0.0)
  %r = call float @llvm.minnum.f32(float %floor, float 1.0)
  ret float %r
}

declare float @llvm.maxnum.f32(float, float)
declare float @llvm.minnum.f32(float, float)
