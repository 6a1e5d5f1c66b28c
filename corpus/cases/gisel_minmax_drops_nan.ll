; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O2 -global-isel %s -o -
; expect: miscompile
; in: 22
; absent-in: 11-21
; why: GlobalISel leaves the NaN test out of minimum and maximum when the first source cannot be NaN, and so drops a NaN in the second.
define half @f(half %a0, half %a1) {
  %v0 = call half @llvm.minnum.f16(half %a0, half 0xH3C00)
  %v1 = call half @llvm.maximum.f16(half %v0, half %a1)
  ret half %v1
}

declare half @llvm.minnum.f16(half, half)
declare half @llvm.maximum.f16(half, half)
