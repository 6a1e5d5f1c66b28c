; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 %s
; absent-in: 11-16
; trips: one that wants both counters of a flat store. Odd lanes store to global memory and even ones to LDS. The wait for the LDS counter alone completes the second part.
@shared = internal addrspace(3) global i32 poison

define amdgpu_kernel void @trap_flat_store_to_lds(ptr %other, ptr addrspace(1) %out, i32 %x) "amdgpu-flat-work-group-size"="72,72" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %id to i1
  %to = select i1 %odd, ptr %other, ptr addrspacecast (ptr addrspace(3) @shared to ptr)
  store i32 %x, ptr %to
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %r = load i32, ptr addrspace(3) @shared
  store i32 %r, ptr addrspace(1) %out
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.amdgcn.s.barrier()
