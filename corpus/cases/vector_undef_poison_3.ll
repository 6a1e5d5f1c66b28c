; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 19
; why: A vector lane that depends on undef, and is still observed, becomes poison.
target triple = "amdgcn--"

define <2 x float> @vector_undef_poison_3(<2 x float> nofpclass(inf zero sub norm) %x, <2 x float> %y) "target-cpu"="gfx900" {
  %t2 = fcmp ole <2 x float> %x, %x
  %t3 = icmp eq <2 x i1> %t2, <i1 undef, i1 true>
  %r = select <2 x i1> %t3, <2 x float> %y, <2 x float> <float 1.000000e+00, float 0x7FF8000000000000>
  ret <2 x float> %r
}
