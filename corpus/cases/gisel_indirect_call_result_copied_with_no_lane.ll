; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 -O2 -global-isel %s -o -
; expect: miscompile
; in: 20-22
; absent-in: 11-19
; why: After the loop that GlobalISel puts around a divergent call, the result is copied before EXEC is restored, so in no lane.
define i32 @f(i1 %a0, float %a1, float %a2, i64 %a3, <8 x i8> %a4, i32 %a5, <2 x i16> %a6, i16 %a7) {
  %v0 = select i1 %a0, ptr @callee1, ptr @callee2
  %v1 = call fastcc i32 %v0(float %a1, float %a1, float %a2, i64 %a3, <8 x i8> %a4, i32 0, float %a2, i32 %a5, <2 x i16> %a6, i16 %a7)
  %v2 = call i32 @callee4(float 0x3F18000000000000)
  ret i32 %v1
}

define internal fastcc i32 @callee1(float %a0, float %a1, float %a2, i64 %a3, <8 x i8> %a4, i32 %a5, float %a6, i32 %a7, <2 x i16> %a8, i16 %a9) {
  ret i32 %a7
}

define internal fastcc i32 @callee2(float %a0, float %a1, float %a2, i64 %a3, <8 x i8> %a4, i32 %a5, float %a6, i32 %a7, <2 x i16> %a8, i16 %a9) {
  ret i32 %a5
}

define internal i32 @callee4(float %a0) {
  ret i32 0
}
