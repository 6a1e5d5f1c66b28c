; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1152 -mattr=+real-true16 -O0 %s -o -
; expect: miscompile
; in: 19-22
; absent-in: 11-18
; why: At O0 with 16-bit registers, bswap of 64 bits mixes the halves of its two dwords.
define i64 @f(i64 %a0) {
  %v0 = call i64 @llvm.bswap.i64(i64 %a0)
  ret i64 %v0
}

declare i64 @llvm.bswap.i64(i64)
