; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 13-22
; absent-in: 11-12
; why: Each byte of perm is a source byte, 00 or ff, so it is not undef.
target triple = "amdgcn--"

define i32 @perm_undef() "target-cpu"="gfx900" {
  %r = call i32 @llvm.amdgcn.perm(i32 0, i32 0, i32 undef)
  ret i32 %r
}

declare i32 @llvm.amdgcn.perm(i32, i32, i32)
