; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 16-22
; why: A compare of fabs with the smallest negative normal is folded as if that were positive.
target triple = "amdgcn--"

define i1 @fabs_compare_negative(float %x) "denormal-fp-math-f32"="preserve-sign,preserve-sign" "target-cpu"="gfx900" {
  %t1 = call float @llvm.fabs.f32(float %x)
  %r = fcmp ole float 0xB810000000000000, %t1
  ret i1 %r
}

declare float @llvm.fabs.f32(float)
