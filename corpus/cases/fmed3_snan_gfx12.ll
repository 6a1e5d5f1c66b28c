; RUN: opt -mtriple=amdgcn-- -mcpu=gfx1200 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 21-22
; absent-in: 11-17
; why: med3 of a signalling NaN is folded as in IEEE mode, although gfx12 passes over any NaN.
target triple = "amdgcn--"

define float @fmed3_snan_gfx12(float %x, float %y) "target-cpu"="gfx1200" "target-features"="+wavefrontsize32,-wavefrontsize64" {
  %r = call float @llvm.amdgcn.fmed3.f32(float 0x7FF3000000000000, float %x, float %y)
  ret float %r
}

declare float @llvm.amdgcn.fmed3.f32(float, float, float)
