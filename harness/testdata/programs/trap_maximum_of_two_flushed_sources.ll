; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; absent-in: 11-19
; trips: a checker that has a maximum either flush its sources or order them exactly
; why: Both sources compare as zero, and the one that is picked comes out as it came.
; report: none
define bfloat @trap_maximum_of_two_flushed_sources(bfloat %x, bfloat %y) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r = call nsz bfloat @llvm.maximumnum.bf16(bfloat %x, bfloat %y)
  ret bfloat %r
}

declare bfloat @llvm.maximumnum.bf16(bfloat, bfloat)
