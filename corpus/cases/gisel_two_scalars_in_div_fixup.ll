; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 -O2 -global-isel %s -o -
; expect: invalid
; in: 20-22
; absent-in: 11-19
; why: GlobalISel folds negations of two scalars into v_div_fixup_f16, which may read one.
define half @f(half inreg %a0, half inreg %a1, half %a2) {
  %v0 = fmul half %a0, 0xHBC00
  %v1 = fneg half %a1
  %v2 = call half @llvm.amdgcn.div.fixup.f16(half %a2, half %v0, half %v1)
  ret half %v2
}

declare half @llvm.amdgcn.div.fixup.f16(half, half, half)
