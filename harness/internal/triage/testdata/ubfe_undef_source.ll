; RUN: opt -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -passes=instcombine -S %s
; expect: miscompile
; in: 11-22

declare i32 @llvm.amdgcn.ubfe.i32(i32, i32, i32)
define i32 @f() {
  %t = call i32 @llvm.amdgcn.ubfe.i32(i32 undef, i32 4, i32 3)
  %r = or i32 %t, 256
  ret i32 %r
}
