; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -verify-machineinstrs %s
; expect: invalid
; in: 16-17
; absent-in: 11-14
; why: An f16 fma with a constant becomes V_FMAAK_F16 on registers outside the class that it needs.
define half @fmamk_f16_class_from_ir(half %x, half %y) {
  %r = call half @llvm.fma.f16(half %x, half %y, half 3.0)
  ret half %r
}

declare half @llvm.fma.f16(half, half, half)
