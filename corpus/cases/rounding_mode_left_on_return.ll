; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; expect: miscompile
; in: 16-22
; absent-in: 11-15
; why: The callee sets MODE to round upwards and returns, so the kernel's own v_cvt_f16_f32 rounds upwards too.
define internal half @up(float %x) noinline memory(none) {
  %r = call half @llvm.fptrunc.round.f16.f32(float %x, metadata !"round.upward")
  ret half %r
}

define amdgpu_kernel void @rounding_mode_left_on_return(half addrspace(1)* %out, float %x, float %y) {
  %a = call half @up(float %x)
  store volatile half %a, half addrspace(1)* %out
  %b = fptrunc float %y to half
  %next = getelementptr half, half addrspace(1)* %out, i32 2
  store volatile half %b, half addrspace(1)* %next
  ret void
}

declare half @llvm.fptrunc.round.f16.f32(float, metadata)
