; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1150 -O1 -global-isel %s -o -
; expect: miscompile
; in: 22
; absent-in: 11-16
; why: With 16-bit registers, GlobalISel folds a negation or an absolute value into v_and_b16, which takes no such modifier.
define half @f(half %a0, half %a1) {
  %v0 = fneg half %a0
  %v1 = call half @llvm.copysign.f16(half %a1, half %v0)
  ret half %v1
}

declare half @llvm.copysign.f16(half, half)
