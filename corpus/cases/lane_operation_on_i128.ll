; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; expect: crash
; in: 19-22
; absent-in: 11-18
; why: The lane intrinsics are overloaded on any type, and SelectionDAG cannot split one that is not legal.
define i128 @lane_operation_on_i128(i128 %x) {
  %r = call i128 @llvm.amdgcn.readfirstlane.i128(i128 %x)
  ret i128 %r
}

declare i128 @llvm.amdgcn.readfirstlane.i128(i128)
