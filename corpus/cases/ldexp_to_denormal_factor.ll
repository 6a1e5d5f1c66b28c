; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 22
; why: The multiply that replaces it has a denormal factor, which the mode may flush.
target triple = "amdgcn--"

define half @ldexp_to_denormal_factor(half %x) "denormal-fp-math"="preserve-sign,preserve-sign" "denormal-fp-math-f32"="ieee,ieee" "target-cpu"="gfx900" {
  %r = call half @llvm.amdgcn.ldexp.f16(half %x, i32 -17)
  ret half %r
}

declare half @llvm.amdgcn.ldexp.f16(half, i32)
