; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: crash
; in: 22
; absent-in: 11-16
; why: A shuffle is hoisted out of frexp as if it returned a vector, which breaks the call's type.
target triple = "amdgcn--"

define <3 x i32> @frexp_of_shuffle_2(<3 x double> %x) "target-cpu"="gfx900" {
  %t1 = call { <3 x double>, <3 x i32> } @llvm.frexp.v3f64.v3i32(<3 x double> %x)
  %t2 = extractvalue { <3 x double>, <3 x i32> } %t1, 0
  %t3 = shufflevector <3 x double> %t2, <3 x double> %t2, <3 x i32> <i32 4, i32 3, i32 2>
  %t4 = call { <3 x double>, <3 x i32> } @llvm.frexp.v3f64.v3i32(<3 x double> %t3)
  %r = extractvalue { <3 x double>, <3 x i32> } %t4, 1
  ret <3 x i32> %r
}

declare { <3 x double>, <3 x i32> } @llvm.frexp.v3f64.v3i32(<3 x double>)
