; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; expect: miscompile
; in: 17-22
; absent-in: 11-14
; why: The distance between the two loads, 121 * 36 bytes, is computed in the 8 bits of the index and comes out as 4, so they are merged into one load.

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %table, i8 %x) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %id8 = trunc i32 %id to i8
  %i = xor i8 %id8, %x
  %fits = icmp ult i8 %i, 100
  br i1 %fits, label %body, label %done
body:
  %j = add nuw i8 %i, 121
  %wi = zext i8 %i to i64
  %wj = zext i8 %j to i64
  %pi = getelementptr [9 x i32], ptr addrspace(1) %table, i64 %wi
  %pj = getelementptr [9 x i32], ptr addrspace(1) %table, i64 %wj
  %a = load i32, ptr addrspace(1) %pi
  %b = load i32, ptr addrspace(1) %pj
  %r = sub i32 %b, %a
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %r, ptr addrspace(1) %p
  br label %done
done:
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
