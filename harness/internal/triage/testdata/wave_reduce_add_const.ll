; RUN: opt -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -passes=instcombine -S %s
; expect: miscompile
; in: 22

declare i32 @llvm.amdgcn.wave.reduce.add.i32(i32, i32)
define i32 @f() {
  %r = call i32 @llvm.amdgcn.wave.reduce.add.i32(i32 5, i32 0)
  ret i32 %r
}
