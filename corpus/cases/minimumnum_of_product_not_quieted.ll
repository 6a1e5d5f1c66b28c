; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 -O2 %s -o -
; expect: miscompile
; in: 20-22
; absent-in: 11-19
; why: A product with -1 is taken to quiet its NaN for minimumnum, and then becomes a neg modifier.
define half @f(half %a0, half %a1) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %v0 = fmul half %a0, 0xHBC00
  %v1 = call half @llvm.minimumnum.f16(half %v0, half %a1)
  ret half %v1
}

declare half @llvm.minimumnum.f16(half, half)
