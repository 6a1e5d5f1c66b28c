; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; expect: miscompile
; in: 15-22
; absent-in: 11-14
; why: Behind the fence the store to p[i+1] is compared with the load of p[i] as if both were in one iteration, so the load is marked unclobbered and goes through the scalar cache, which vector stores do not update.

define amdgpu_kernel void @k(ptr addrspace(1) %buf, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %first = icmp eq i32 %id, 0
  %m = and i32 %n, 7
  %last = zext i32 %m to i64
  br i1 %first, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %i1, %loop ]
  %p = getelementptr i32, ptr addrspace(1) %buf, i64 %i
  %v = load i32, ptr addrspace(1) %p
  %v1 = add i32 %v, 1
  %q = getelementptr i32, ptr addrspace(1) %p, i64 1
  store i32 %v1, ptr addrspace(1) %q
  fence syncscope("workgroup") release
  %i1 = add i64 %i, 1
  %stop = icmp eq i64 %i, %last
  br i1 %stop, label %done, label %loop
done:
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
