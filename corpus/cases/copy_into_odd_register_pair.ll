; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -O3 -global-isel %s -o -
; expect: invalid
; in: 22
; absent-in: 11-16
; why: Copy propagation gives a merged store a register tuple that does not start at an even number.
define amdgpu_kernel void @f(ptr %a0) {
  %v0 = getelementptr inbounds i8, ptr %a0, i32 48
  store i32 16, ptr %v0, align 16
  %v1 = getelementptr inbounds i8, ptr %a0, i32 52
  store i64 0, ptr %v1, align 4
  ret void
}
