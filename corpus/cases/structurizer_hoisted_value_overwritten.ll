; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1201 %s
; expect: miscompile
; in: 22
; absent-in: 11-17
; why: The extractelement is hoisted out of its block and merged into the flow PHI, so lanes that reach that block through the switch get the value of the other edge.

define amdgpu_kernel void @k(ptr addrspace(1) %buf) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr <2 x i32>, ptr addrspace(1) %buf, i32 %id
  %v = load <2 x i32>, ptr addrspace(1) %p
  %key = extractelement <2 x i32> %v, i32 0
  %bit0 = and i32 %key, 1
  %odd = icmp ne i32 %bit0, 0
  br i1 %odd, label %test, label %take
test:
  %low = and i32 %key, 3
  switch i32 %low, label %join [
    i32 0, label %take
    i32 1, label %take
  ]
take:
  %second = extractelement <2 x i32> %v, i32 1
  br label %join
join:
  %r = phi i32 [ 9, %test ], [ %second, %take ]
  store i32 %r, ptr addrspace(1) %p
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
