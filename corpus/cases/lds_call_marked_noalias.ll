; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -O3 %s -o -
; expect: miscompile
; in: 17-22
; absent-in: 11-16
; why: A call that is passed one LDS variable is marked as not touching the others, although its callee writes one by name.
@own = internal addrspace(3) global [64 x i32] poison, align 4
@passed = internal addrspace(3) global [64 x i32] poison, align 4

define amdgpu_kernel void @f(ptr addrspace(1) %out, i32 %x) "amdgpu-flat-work-group-size"="1,1" {
  store i32 %x, ptr addrspace(3) @own, align 4
  call void @overwrite(ptr addrspace(3) @passed)
  %now = load i32, ptr addrspace(3) @own, align 4
  store i32 %now, ptr addrspace(1) %out, align 4
  ret void
}

define internal void @overwrite(ptr addrspace(3) %unused) {
  store i32 0, ptr addrspace(3) @own, align 4
  ret void
}
