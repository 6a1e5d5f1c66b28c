; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 11-22
; why: A field of an undef has zero or sign bits above it, so it is not undef.
target triple = "amdgcn--"

define i64 @bfe_undef() "target-cpu"="gfx900" {
  %r = call i64 @llvm.amdgcn.sbfe.i64(i64 undef, i32 0, i32 0)
  ret i64 %r
}

declare i64 @llvm.amdgcn.sbfe.i64(i64, i32, i32)
