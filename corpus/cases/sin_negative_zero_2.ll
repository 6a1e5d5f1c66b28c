; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 22
; why: The manuals give sin(-0) = -0, and the fold gives +0.
target triple = "amdgcn--"

define half @sin_negative_zero_2(i1 %x) "target-cpu"="gfx900" {
  %t1 = sext i1 %x to i32
  %t2 = call half @llvm.amdgcn.ldexp.f16(half 0xH8001, i32 %t1)
  %r = call half @llvm.amdgcn.sin.f16(half %t2)
  ret half %r
}

declare half @llvm.amdgcn.ldexp.f16(half, i32)
declare half @llvm.amdgcn.sin.f16(half)
