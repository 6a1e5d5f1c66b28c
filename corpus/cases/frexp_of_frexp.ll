; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 -passes=instcombine -S %s
; expect: miscompile
; in: 17-20
; absent-in: 11-16
; why: The exponent of a mantissa is 0, and the fold gives that of the first frexp.
target triple = "amdgcn--"

define i32 @frexp_of_frexp(half %x) "target-cpu"="gfx900" {
  %t1 = call { half, i32 } @llvm.frexp.f16.i32(half %x)
  %t2 = extractvalue { half, i32 } %t1, 0
  %t3 = call { half, i32 } @llvm.frexp.f16.i32(half %t2)
  %r = extractvalue { half, i32 } %t3, 1
  ret i32 %r
}

declare { half, i32 } @llvm.frexp.f16.i32(half)
