; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -mattr=-real-true16 -O3 -global-isel -verify-machineinstrs %s -o -
; expect: invalid|crash
; in: 16-22
; absent-in: 11-14
; why: GlobalISel combines a cast of bytes to a double into a copy between two types.
define amdgpu_kernel void @f(<8 x i8> %a0, ptr %a1) {
  %v0 = bitcast <8 x i8> %a0 to double
  store double %v0, ptr %a1, align 8
  ret void
}
