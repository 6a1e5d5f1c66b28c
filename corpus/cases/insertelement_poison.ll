; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 -passes=instcombine -S %s
; expect: miscompile
; in: 13-16
; why: An undef element that is still observed becomes poison.
target triple = "amdgcn--"

define void @insertelement_poison(i16 %x) "target-cpu"="gfx900" {
  %t1 = insertelement <2 x i16> undef, i16 %x, i32 0
  %r = insertelement <2 x i16> %t1, i16 %x, i32 0
  call void @llvm.amdgcn.exp.compr.v2i16(i32 0, i32 -1, <2 x i16> %t1, <2 x i16> %r, i1 false, i1 false)
  ret void
}

declare void @llvm.amdgcn.exp.compr.v2i16(i32, i32, <2 x i16>, <2 x i16>, i1, i1)
