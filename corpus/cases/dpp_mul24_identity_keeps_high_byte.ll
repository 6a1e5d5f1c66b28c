; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; expect: miscompile
; in: 15-22
; absent-in: 11-14
; why: The combine takes 1 as the identity of a 24-bit multiply, so a lane with no left neighbour keeps all 32 bits of the other factor.

define amdgpu_kernel void @k(ptr addrspace(1) %buf) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %buf, i32 %id
  %x = load i32, ptr addrspace(1) %p
  %left = call i32 @llvm.amdgcn.update.dpp.i32(i32 1, i32 %x, i32 273, i32 15, i32 15, i1 false)
  %a = and i32 %left, 16777215
  %b = and i32 %x, 16777215
  %r = mul i32 %a, %b
  store i32 %r, ptr addrspace(1) %p
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32, i32, i32, i1)
