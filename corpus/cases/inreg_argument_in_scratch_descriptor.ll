; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; expect: miscompile
; in: 18-22
; why: The kernel loads the argument into s0, and the callee returns s16.
define internal i32 @callee(i32 inreg %x) noinline {
  ret i32 %x
}

define amdgpu_kernel void @inreg_argument_in_scratch_descriptor(i32 addrspace(1)* %out, i32 %x) {
  %r = call i32 @callee(i32 inreg %x)
  store i32 %r, i32 addrspace(1)* %out
  ret void
}
