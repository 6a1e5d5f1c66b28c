; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 -O1 %s
; expect: miscompile
; in: 20-22
; absent-in: 11-19
; why: v_writelane_b32 ignores EXEC, and its result shares a register with %v, which only the lanes of the other arm need.
define amdgpu_kernel void @writelane_into_lane_of_other_branch(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %lane, i32 %x) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %v = load i32, ptr addrspace(1) %from
  %small = icmp ult i32 %v, 4
  br i1 %small, label %keep, label %write
keep:
  store i32 %v, ptr addrspace(1) %to
  br label %join
write:
  %which = and i32 %lane, 63
  %w = call i32 @llvm.amdgcn.writelane.i32(i32 %x, i32 %which, i32 %id)
  %sum = add i32 %id, %w
  br label %join
join:
  %r = phi i32 [ %id, %keep ], [ %sum, %write ]
  store i32 %r, ptr addrspace(1) %from
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.writelane.i32(i32, i32, i32)
