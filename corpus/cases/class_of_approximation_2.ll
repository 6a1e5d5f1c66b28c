; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 22
; why: f32 rcp, rsq and log flush a denormal to zero and can give an infinity, which the inferred classes leave out.
target triple = "amdgcn--"

define i1 @class_of_approximation_2(float nofpclass(nan inf pzero norm) %x) "target-cpu"="gfx900" {
  %t1 = fneg float %x
  %t2 = call float @llvm.amdgcn.rcp.f32(float %t1)
  %r = fcmp ult float %t2, 0.000000e+00
  ret i1 %r
}

declare float @llvm.amdgcn.rcp.f32(float)
