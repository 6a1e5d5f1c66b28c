; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 %s
; expect: miscompile
; in: 22
; absent-in: 11-19
; why: The negation that replaces the first ballot is recorded as uniform even after the divergent loop, so the second ballot is replaced by the flag of each lane.

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %when) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %last = and i32 %id, 1
  br label %loop
loop:
  %n = phi i32 [ 0, %entry ], [ %n1, %loop ]
  %hit = icmp ugt i32 %n, %when
  %votes = call i64 @llvm.amdgcn.ballot.i64(i1 %hit)
  %none = icmp eq i64 %votes, 0
  %n1 = add i32 %n, 1
  %stop = icmp eq i32 %n, %last
  br i1 %stop, label %done, label %loop
done:
  %again = call i64 @llvm.amdgcn.ballot.i64(i1 %none)
  %any = icmp ne i64 %again, 0
  %r = zext i1 %any to i32
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %r, ptr addrspace(1) %p
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i64 @llvm.amdgcn.ballot.i64(i1)
