; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 20-22
; why: A compare with a denormal constant that cannot be folded is taken to be true.
target triple = "amdgcn--"

define i32 @wave_fcmp_denormal() "target-cpu"="gfx900" {
  %r = call i32 @llvm.amdgcn.fcmp.i32.f16(half 0xH3C00, half 0xH0200, i32 0)
  ret i32 %r
}

declare i32 @llvm.amdgcn.fcmp.i32.f16(half, half, i32)
