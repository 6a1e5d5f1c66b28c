; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -O2 %s -o -
define amdgpu_kernel void @scale(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %k) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %x = load i32, ptr addrspace(1) %from
  %y = add i32 %x, %k
  store i32 %y, ptr addrspace(1) %to
  ret void
}
