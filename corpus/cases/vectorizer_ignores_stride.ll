; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -O2 %s -o -
; expect: miscompile
; in: 13,15-22
; absent-in: 11-12,14
; why: Two stores are merged as neighbours although their index is scaled by different strides.
define i64 @f(ptr addrspace(1) %a0, i32 %a1, float %a2, i32 %a3, i64 %a4, i32 %a5) {
  %v0 = add i32 %a3, %a5
  %v1 = getelementptr [12 x i8], ptr addrspace(1) %a0, i32 %v0
  store i32 %a1, ptr addrspace(1) %v1, align 4
  %v2 = getelementptr i8, ptr addrspace(1) %a0, i32 %v0
  %v3 = getelementptr inbounds i8, ptr addrspace(1) %v2, i32 4
  store float %a2, ptr addrspace(1) %v3, align 1
  ret i64 %a4
}
