; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 19
; absent-in: 11-16
; why: A vector lane that depends on undef, and is still observed, becomes poison.
target triple = "amdgcn--"

define half @vector_undef_poison_2(<2 x half> %x, i1 %y) "target-cpu"="gfx900" {
  %t2 = insertelement <2 x i1> undef, i1 %y, i32 0
  %t3 = zext <2 x i1> %t2 to <2 x i32>
  %t4 = call <2 x half> @llvm.ldexp.v2f16.v2i32(<2 x half> %x, <2 x i32> %t3)
  %r = extractelement <2 x half> %t4, i32 1
  ret half %r
}

declare <2 x half> @llvm.ldexp.v2f16.v2i32(<2 x half>, <2 x i32>)
