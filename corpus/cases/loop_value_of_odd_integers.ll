; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; expect: invalid
; in: 19-22
; why: A vector that lives across blocks is cast to an integer of another size.
define amdgpu_kernel void @loop_value_of_odd_integers(<2 x i22> addrspace(1)* %out, i1 %done, <2 x i22> %step) {
entry:
  br label %loop
loop:
  %sum = phi <2 x i22> [ %step, %entry ], [ %next, %loop ]
  %next = add <2 x i22> %sum, %step
  br i1 %done, label %exit, label %loop
exit:
  store <2 x i22> %next, <2 x i22> addrspace(1)* %out
  ret void
}
