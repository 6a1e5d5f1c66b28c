; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 22
; absent-in: 11-16
; why: The multiply that replaces it has a denormal factor, which the mode may flush.
target triple = "amdgcn--"

define float @ldexp_to_denormal_factor_2() strictfp "denormal-fp-math-f32"="preserve-sign,preserve-sign" "target-cpu"="gfx900" {
  %r = call float @llvm.ldexp.f32.i32(float 1.280000e+02, i32 -128) strictfp
  ret float %r
}

declare float @llvm.ldexp.f32.i32(float, i32)
