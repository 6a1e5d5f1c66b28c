; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1201 -O2 %s -o -
; expect: miscompile
; in: 18-22
; absent-in: 11-17
; why: A bfloat argument on the stack is read with v_readfirstlane, although each lane has its own.
define amdgpu_kernel void @f(ptr %a0, i32 %a1, ptr addrspace(1) %a2, <16 x i32> %a3, <16 x i32> %a4, <8 x bfloat> %a5, <16 x i32> %a6, <16 x i32> %a7) {
  %v0 = call i32 @llvm.amdgcn.workitem.id.x()
  %v1 = zext i32 %v0 to i64
  %v2 = getelementptr [32 x i8], ptr %a0, i64 %v1
  %v3 = getelementptr [64 x i8], ptr addrspace(1) %a2, i64 %v1
  %v4 = load bfloat, ptr %v2, align 16
  %v5 = call fastcc bfloat @callee2(<16 x i32> %a4, <16 x i32> %a6, <16 x i32> %a3, <16 x i32> %a7, <8 x bfloat> %a5, i16 127, i1 true, bfloat %v4, i32 %a1)
  store bfloat %v5, ptr addrspace(1) %v3, align 16
  ret void
}

define internal fastcc bfloat @callee2(<16 x i32> %a0, <16 x i32> %a1, <16 x i32> %a2, <16 x i32> %a3, <8 x bfloat> %a4, i16 %a5, i1 %a6, bfloat %a7, i32 %a8) {
  %v0 = fmul bfloat %a7, %a7
  ret bfloat %v0
}

declare i32 @llvm.amdgcn.workitem.id.x()
