; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx906 -O2 %s -o -
; expect: miscompile
; in: 20-22
; absent-in: 11-14
; why: The sum of a stack address and a zero loses the stack pointer.
define <6 x i32> @f(<6 x i32> %a0, i8 %a1) {
  %v0 = alloca [16 x i32], align 4, addrspace(5)
  call void @llvm.memset.p5.i32(ptr addrspace(5) %v0, i8 -5, i32 64, i1 false)
  %v1 = load i32, ptr addrspace(5) %v0, align 4
  %v2 = extractelement <6 x i32> <i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1>, i8 %a1
  %v3 = sub i32 %v2, %v1
  %v4 = shl i32 %v3, 1
  %v5 = and i32 %v4, 7
  %v6 = getelementptr i64, ptr addrspace(5) %v0, i32 %v5
  %v7 = load i32, ptr addrspace(5) %v6, align 4
  store i32 %v7, ptr addrspace(5) %v0, align 4
  ret <6 x i32> %a0
}

declare void @llvm.memset.p5.i32(ptr addrspace(5), i8, i32, i1)
