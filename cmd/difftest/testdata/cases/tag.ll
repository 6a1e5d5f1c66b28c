; Hashes each key into the low half of its slot, and marks the slot as used by setting the high half.
define amdgpu_kernel void @tag(ptr addrspace(1) %slots, ptr addrspace(1) %keys, i32 %salt, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %wide = zext i32 %salt to i64
  %mark = or i64 %wide, -4294967296
  %any = icmp ult i32 %id, %n
  br i1 %any, label %loop, label %done

loop:
  %i = phi i32 [ %id, %entry ], [ %next, %loop ]
  %index = zext i32 %i to i64
  %from = getelementptr inbounds i64, ptr addrspace(1) %keys, i64 %index
  %key = load i64, ptr addrspace(1) %from, align 8
  %high = lshr i64 %key, 29
  %mixed = xor i64 %key, %high
  %hash = mul i64 %mixed, 2654435761
  %entry.value = or i64 %hash, %mark
  %to = getelementptr inbounds i64, ptr addrspace(1) %slots, i64 %index
  store i64 %entry.value, ptr addrspace(1) %to, align 8
  %next = add nuw i32 %i, 64
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
