; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 -passes=instcombine -S %s
; expect: miscompile
; in: 17
; why: A lane that a shuffle takes from undef becomes poison.
target triple = "amdgcn--"

define <2 x double> @shuffle_undef_poison(<2 x double> %x) "target-cpu"="gfx900" {
  %r = shufflevector <2 x double> %x, <2 x double> undef, <2 x i32> <i32 1, i32 3>
  ret <2 x double> %r
}
