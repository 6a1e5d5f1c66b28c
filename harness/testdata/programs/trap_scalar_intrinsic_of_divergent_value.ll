; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx906 %s
; absent-in: 11-17
; trips: one that wants a result in each lane from an intrinsic that is defined on a uniform operand only

define { i64, i32 } @scalar_intrinsic_of_divergent_value(i32 %x) {
  %twice = call i64 @llvm.amdgcn.s.bitreplicate(i32 %x)
  %first = insertvalue { i64, i32 } poison, i64 %twice, 0
  %both = insertvalue { i64, i32 } %first, i32 %x, 1
  ret { i64, i32 } %both
}

declare i64 @llvm.amdgcn.s.bitreplicate(i32)
