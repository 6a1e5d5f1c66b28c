; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 -passes=instcombine -S %s
; expect: invalid
; in: 11
; why: A vector overflow intrinsic is folded to a result of the wrong type.
target triple = "amdgcn--"

define void @overflow_vector_type() "target-cpu"="gfx900" {
  %t0 = call { <2 x i16>, <2 x i1> } @llvm.smul.with.overflow.v2i16(<2 x i16> <i16 0, i16 1>, <2 x i16> <i16 0, i16 1>)
  %r = extractvalue { <2 x i16>, <2 x i1> } %t0, 1
  call void @sink.v2i1(<2 x i1> %r)
  ret void
}

declare { <2 x i16>, <2 x i1> } @llvm.smul.with.overflow.v2i16(<2 x i16>, <2 x i16>)
declare void @sink.v2i1(<2 x i1>)
