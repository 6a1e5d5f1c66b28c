; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; expect: miscompile
; in: 15-22
; absent-in: 11-14
; why: An alloca outside the entry block gets the wave-scaled stack pointer as its address; the stores use it as the wave offset and the indexed load as the lane offset, so they touch different bytes.

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %x) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %go = icmp ne i32 %x, 0
  br i1 %go, label %body, label %done
body:
  %a = alloca [2 x i32], align 4, addrspace(5)
  %a1 = getelementptr i32, ptr addrspace(5) %a, i32 1
  store i32 %x, ptr addrspace(5) %a
  store i32 %id, ptr addrspace(5) %a1
  %i = and i32 %id, 1
  %ai = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %r = load i32, ptr addrspace(5) %ai
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %r, ptr addrspace(1) %p
  br label %done
done:
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
