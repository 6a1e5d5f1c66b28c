; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 -passes=instcombine -S %s
; expect: miscompile
; in: 11-19
; why: ninf moves below an fptrunc that can overflow, so a finite input gives poison.
target triple = "amdgcn--"

define half @ninf_across_fptrunc_2(float %x) "target-cpu"="gfx900" {
  %t1 = fneg ninf float %x
  %r = fptrunc float %t1 to half
  ret half %r
}
