; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 18-22
; why: The sum of the two exponents wraps.
target triple = "amdgcn--"

define half @ldexp_chain(half %x) "target-cpu"="gfx900" {
  %t1 = call half @llvm.amdgcn.ldexp.f16(half %x, i32 -2147483648)
  %r = call half @llvm.amdgcn.ldexp.f16(half %t1, i32 -2147483648)
  ret half %r
}

declare half @llvm.amdgcn.ldexp.f16(half, i32)
