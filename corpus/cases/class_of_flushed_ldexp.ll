; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 19-22
; absent-in: 11-16
; why: A class test of ldexp is folded without the zero that its result may be flushed to.
target triple = "amdgcn--"

define i1 @class_of_flushed_ldexp(i32 range(i32 1, 64) %x) "denormal-fp-math-f32"="dynamic,ieee" "target-cpu"="gfx900" {
  %t1 = call float @llvm.ldexp.f32.i32(float 0x36A0000000000000, i32 %x)
  %r = call i1 @llvm.amdgcn.class.f32(float %t1, i32 255)
  ret i1 %r
}

declare float @llvm.ldexp.f32.i32(float, i32)
declare i1 @llvm.amdgcn.class.f32(float, i32)
