; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel %s
; expect: miscompile
; in: 11-22
; why: A field of width 32 is 0, and is taken for the whole register.
define i32 @sdwa_bfe_width_32_from_ir(i32 %x, i32 %y) {
  %field = call i32 @llvm.amdgcn.ubfe.i32(i32 %x, i32 0, i32 32)
  %r = xor i32 %field, %y
  ret i32 %r
}

declare i32 @llvm.amdgcn.ubfe.i32(i32, i32, i32)
