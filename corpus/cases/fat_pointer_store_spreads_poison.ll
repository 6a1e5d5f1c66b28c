; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -O1 %s -o -
; expect: miscompile
; in: 22
; absent-in: 11-21
; why: A vector of bytes is stored to a buffer as wider integers, so one poison lane spoils its neighbour.
define amdgpu_kernel void @f(ptr addrspace(1) %a0, <3 x float> %a1) {
  %v0 = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc.p7.p1(ptr addrspace(1) %a0, i16 0, i64 65536, i32 822243328)
  %v1 = fptoui <3 x float> %a1 to <3 x i8>
  store <3 x i8> %v1, ptr addrspace(7) %v0, align 8
  ret void
}

declare ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc.p7.p1(ptr addrspace(1), i16, i64, i32)
