; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 -passes=instcombine -S %s
; expect: miscompile
; in: 13-16
; why: An undef element that is still observed becomes poison.
target triple = "amdgcn--"

define void @insertelement_poison_2(half %x) "target-cpu"="gfx900" {
  %t1 = insertelement <2 x half> undef, half %x, i32 0
  %r = insertelement <2 x half> %t1, half %x, i32 0
  call void @llvm.amdgcn.exp.compr.v2f16(i32 0, i32 8, <2 x half> %t1, <2 x half> %r, i1 false, i1 false)
  ret void
}

declare void @llvm.amdgcn.exp.compr.v2f16(i32, i32, <2 x half>, <2 x half>, i1, i1)
