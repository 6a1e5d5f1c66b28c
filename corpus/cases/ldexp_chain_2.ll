; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 17-22
; absent-in: 11-16
; why: The sum of the two exponents wraps.
target triple = "amdgcn--"

define float @ldexp_chain_2(float %x, i32 %y) "target-cpu"="gfx900" {
  %t2 = call float @llvm.ldexp.f32.i32(float %x, i32 2147483647)
  %t3 = call i32 @llvm.amdgcn.ubfe.i32(i32 %y, i32 0, i32 1)
  %r = call float @llvm.ldexp.f32.i32(float %t2, i32 %t3)
  ret float %r
}

declare float @llvm.ldexp.f32.i32(float, i32)
declare i32 @llvm.amdgcn.ubfe.i32(i32, i32, i32)
