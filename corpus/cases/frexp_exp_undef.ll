; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 11-22
; why: An exponent has a small range, so it is not undef.
target triple = "amdgcn--"

define i32 @frexp_exp_undef() "target-cpu"="gfx900" {
  %r = call i32 @llvm.amdgcn.frexp.exp.i32.f32(float undef)
  ret i32 %r
}

declare i32 @llvm.amdgcn.frexp.exp.i32.f32(float)
