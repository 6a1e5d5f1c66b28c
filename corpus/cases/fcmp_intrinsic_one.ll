; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; expect: miscompile
; in: 11-22
; why: The ordered test for "not equal" is v_cmp_lg. v_cmp_neq is the negation of "equal", and sets the bit of a lane with a NaN.
define i64 @fcmp_intrinsic_one(float %x, float %y) convergent {
  %r = call i64 @llvm.amdgcn.fcmp.i64.f32(float %x, float %y, i32 6)
  ret i64 %r
}

declare i64 @llvm.amdgcn.fcmp.i64.f32(float, float, i32)
