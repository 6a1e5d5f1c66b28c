; RUN: opt -mtriple=amdgcn-- -mcpu=gfx1100 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 17-22
; absent-in: 11-16
; why: On RDNA 3, fma_legacy flushes its result in every mode, and the constant fold keeps it.
target triple = "amdgcn--"

define float @legacy_fma_denormal() "denormal-fp-math-f32"="dynamic,preserve-sign" "target-cpu"="gfx1100" "target-features"="+wavefrontsize32,-wavefrontsize64" {
  %r = call float @llvm.amdgcn.fma.legacy(float 1.000000e+00, float 0x3800000000000000, float 0.000000e+00)
  ret float %r
}

declare float @llvm.amdgcn.fma.legacy(float, float, float)
