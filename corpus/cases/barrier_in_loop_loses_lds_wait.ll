; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 %s
; expect: miscompile
; in: 22
; absent-in: 11-14
; why: The wait of the release fence at the top of the loop is deleted as idle before the back edge is seen, so a wave passes the barrier with its LDS store unfinished.

@ring = internal addrspace(3) global [256 x i32] poison, align 4

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) !reqd_work_group_size !0 {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %other = xor i32 %id, 64
  %last = and i32 %n, 3
  %own = getelementptr i32, ptr addrspace(3) @ring, i32 %id
  store i32 %id, ptr addrspace(3) %own
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i1, %loop ]
  %half = phi i32 [ 0, %entry ], [ %half1, %loop ]
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %ri = or i32 %half, %other
  %rp = getelementptr i32, ptr addrspace(3) @ring, i32 %ri
  %v = load i32, ptr addrspace(3) %rp
  %v1 = add i32 %v, 1000
  %half1 = xor i32 %half, 128
  %wi = or i32 %half1, %id
  %wp = getelementptr i32, ptr addrspace(3) @ring, i32 %wi
  store i32 %v1, ptr addrspace(3) %wp
  %i1 = add i32 %i, 1
  %stop = icmp eq i32 %i, %last
  br i1 %stop, label %done, label %loop
done:
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %v1, ptr addrspace(1) %p
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.amdgcn.s.barrier()

!0 = !{i32 128, i32 1, i32 1}
