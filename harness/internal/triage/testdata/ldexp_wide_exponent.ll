; RUN: opt -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -passes=instcombine -S %s
; expect: miscompile
; in: 18-22

declare float @llvm.ldexp.f32.i64(float, i64)
define float @f() {
  %r = call float @llvm.ldexp.f32.i64(float 1.5, i64 4294967298)
  ret float %r
}
