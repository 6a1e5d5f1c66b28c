; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 11-22
; why: Only the low ten bits of the mask name classes, so a mask with other bits alone is false for every value.
target triple = "amdgcn--"

define i1 @class_undef(i32 %x) "target-cpu"="gfx900" {
  %r = call i1 @llvm.amdgcn.class.f16(half undef, i32 %x)
  ret i1 %r
}

declare i1 @llvm.amdgcn.class.f16(half, i32)
