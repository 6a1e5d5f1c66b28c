; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 11-22
; why: With IEEE mode on, med3 of a signalling NaN depends on which operand it is, and the operands are reordered.
target triple = "amdgcn--"

define float @fmed3_swap_snan(float %x, float %y) "target-cpu"="gfx900" {
  %r = call float @llvm.amdgcn.fmed3.f32(float 1.000000e+00, float %x, float %y)
  ret float %r
}

declare float @llvm.amdgcn.fmed3.f32(float, float, float)
