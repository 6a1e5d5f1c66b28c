; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; expect: miscompile
; in: 22
; absent-in: 11-20
; why: The sum of 1 over the active lanes is their number, and the code returns 1.
define i32 @wave_sum_of_constant() convergent {
  %r = call i32 @llvm.amdgcn.wave.reduce.add.i32(i32 1, i32 0)
  ret i32 %r
}

declare i32 @llvm.amdgcn.wave.reduce.add.i32(i32, i32)
