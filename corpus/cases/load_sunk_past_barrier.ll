; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1201 -mattr=+real-true16 -O2 -global-isel %s -o -
; expect: miscompile
; in: 18-22
; absent-in: 11-17
; why: A load is sunk past a barrier and its fences, and then sees what another wave stores after them.
define amdgpu_kernel void @f(ptr addrspace(1) %a0, i64 %a1, i32 %a2) {
  %v0 = call i32 @llvm.amdgcn.workitem.id.x()
  %v1 = sext i32 %v0 to i64
  %v2 = getelementptr [24 x i8], ptr addrspace(1) %a0, i64 %v1
  %v3 = alloca [8 x i32], align 8, addrspace(5)
  %v4 = getelementptr i32, ptr addrspace(1) %v2, i64 %a1
  %v5 = load i32, ptr addrspace(1) %v4, align 4
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  call void @llvm.memcpy.p5.p1.i32(ptr addrspace(5) %v3, ptr addrspace(1) %v2, i32 %a2, i1 false)
  store i32 %v5, ptr addrspace(1) %v2, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.amdgcn.s.barrier()
declare void @llvm.memcpy.p5.p1.i32(ptr addrspace(5), ptr addrspace(1), i32, i1)
