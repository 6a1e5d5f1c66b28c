; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -O2 %s -o -
; expect: miscompile
; in: 17-22
; absent-in: 11-16
; why: A constant vector is cast to lanes of 24 bits as if those divided its own.
define <4 x i24> @f() {
  %v0 = insertelement <6 x i16> <i16 54, i16 54, i16 54, i16 54, i16 54, i16 54>, i16 -17, i32 2
  %v1 = bitcast <6 x i16> %v0 to <4 x i24>
  ret <4 x i24> %v1
}
