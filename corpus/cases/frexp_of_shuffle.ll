; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: invalid
; in: 22
; absent-in: 11-16
; why: A shuffle is hoisted out of frexp as if it returned a vector, which breaks the call's type.
target triple = "amdgcn--"

define <3 x i32> @frexp_of_shuffle(<3 x float> %x) "target-cpu"="gfx900" {
  %t1 = shufflevector <3 x float> %x, <3 x float> %x, <3 x i32> <i32 0, i32 2, i32 3>
  %t2 = call { <3 x float>, <3 x i32> } @llvm.frexp.v3f32.v3i32(<3 x float> %t1)
  %r = extractvalue { <3 x float>, <3 x i32> } %t2, 1
  ret <3 x i32> %r
}

declare { <3 x float>, <3 x i32> } @llvm.frexp.v3f32.v3i32(<3 x float>)
