; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; expect: miscompile
; in: 11-22
; why: The caller passes the low dwords in v0 and v1, and the callee returns v1 as both halves of its result.
define internal i48 @second(<2 x i48> %v) noinline {
  %r = extractelement <2 x i48> %v, i32 1
  ret i48 %r
}

define i48 @vector_of_i48_argument(i48 %x) {
  %v = insertelement <2 x i48> zeroinitializer, i48 %x, i32 1
  %r = call i48 @second(<2 x i48> %v)
  ret i48 %r
}
