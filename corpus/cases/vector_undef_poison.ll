; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 18-19
; why: A vector lane that depends on undef, and is still observed, becomes poison.
target triple = "amdgcn--"

define float @vector_undef_poison(i1 %x, <4 x float> %y, <4 x float> %z) "target-cpu"="gfx900" {
  %t3 = insertelement <4 x i1> undef, i1 %x, i32 3
  %t4 = select <4 x i1> %t3, <4 x float> %y, <4 x float> %z
  %r = extractelement <4 x float> %t4, i32 0
  ret float %r
}
