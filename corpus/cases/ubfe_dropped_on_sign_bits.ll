; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; expect: miscompile
; in: 11-22
; why: The unsigned extract is removed because its source has enough sign bits, although those bits may be ones.
define i32 @ubfe_dropped_on_sign_bits(i32 %x) {
  %small = ashr i32 %x, 26
  %r = call i32 @llvm.amdgcn.ubfe.i32(i32 %small, i32 0, i32 8)
  ret i32 %r
}

declare i32 @llvm.amdgcn.ubfe.i32(i32, i32, i32)
