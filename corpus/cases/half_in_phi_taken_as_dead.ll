; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1103 -O2 %s -o -
; expect: miscompile
; in: 21-22
; absent-in: 11-14
; why: With 16-bit registers, a half that reaches a PHI through a 32-bit register is taken for unused.
define amdgpu_kernel void @f(half %a0, ptr addrspace(4) %a1, ptr addrspace(1) %a2, i1 %a3, i1 %a4, half %a5) {
bb0:
  %v0 = call i32 @llvm.amdgcn.workitem.id.x()
  %v1 = getelementptr [128 x i8], ptr addrspace(4) %a1, i32 %v0
  br i1 %a4, label %bb1, label %bb2

bb1:
  %v2 = load <8 x i8>, ptr addrspace(4) %v1, align 8
  %v3 = extractelement <8 x i8> %v2, i32 7
  %v4 = zext i8 %v3 to i16
  br label %bb2

bb2:
  %v5 = phi i16 [ -31743, %bb0 ], [ %v4, %bb1 ]
  %v6 = fadd half %a0, %a0
  br i1 %a3, label %bb4, label %bb3

bb3:
  br label %bb4

bb4:
  %v7 = phi half [ %v6, %bb2 ], [ %a5, %bb3 ]
  %v8 = getelementptr i8, ptr addrspace(1) %a2, i32 8
  store i16 %v5, ptr addrspace(1) %v8, align 8
  %v9 = getelementptr i8, ptr addrspace(1) %a2, i32 10
  store half %v7, ptr addrspace(1) %v9, align 2
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
