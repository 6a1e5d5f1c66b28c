; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1035 -mattr=+wavefrontsize64,+enable-flat-scratch -O2 %s -o -
; expect: invalid
; in: 13-22
; absent-in: 11-12
; why: An operation is folded into a select of vectors through a cast to an integer, which leaves the condition a vector.
define i32 @f(<2 x i1> %a0) {
  %v0 = select <2 x i1> %a0, <2 x bfloat> <bfloat 0xR8080, bfloat 0xRC3E0>, <2 x bfloat> <bfloat 0xRFF80, bfloat 0xRFF80>
  %v1 = bitcast <2 x bfloat> %v0 to i32
  %v2 = lshr i32 %v1, 31
  ret i32 %v2
}
