; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -global-isel %s
; expect: miscompile
; in: 15-22
; absent-in: 11-14
; why: A PHI of two uniform values after a divergent branch is kept in a scalar register, so the lanes that skipped the branch get its value too.

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %x, i32 %y) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %low = icmp ult i32 %id, 5
  br i1 %low, label %mix, label %join
mix:
  %m = xor i32 %x, %y
  br label %join
join:
  %r = phi i32 [ %x, %entry ], [ %m, %mix ]
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %r, ptr addrspace(1) %p
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
