; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 %s
; expect: miscompile
; in: 20-22
; absent-in: 11-19
; why: The fused operation is done in f32 and rounded again to bfloat, so the tiny addend that should break the tie in 1.0625 * 1.0625 is lost.
define bfloat @fma_bf16_rounds_twice(bfloat %x, bfloat %y, bfloat %z) {
  %r = call bfloat @llvm.fma.bf16(bfloat %x, bfloat %y, bfloat %z)
  ret bfloat %r
}

declare bfloat @llvm.fma.bf16(bfloat, bfloat, bfloat)
