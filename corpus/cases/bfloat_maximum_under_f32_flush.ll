; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2 %s -o -
; expect: miscompile
; in: 20-22
; absent-in: 11-19
; why: minimumnum and maximumnum of bfloat compare in f32, so a mode that flushes only f32 denormals makes them pick the wrong source.
define bfloat @f(bfloat %a0, bfloat %a1) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %v0 = call bfloat @llvm.maximumnum.bf16(bfloat %a0, bfloat %a1)
  ret bfloat %v0
}

declare bfloat @llvm.maximumnum.bf16(bfloat, bfloat)
