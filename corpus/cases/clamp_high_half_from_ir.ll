; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; expect: miscompile
; in: 11-22
; why: The clamp moves onto v_fma_f16, which keeps the high half that the erased v_max_f16 zeroed.
define i32 @clamp_high_half_from_ir(half %a, half %b, half %c) {
  %m = call half @llvm.fma.f16(half %a, half %b, half %c)
  %floor = call half @llvm.maxnum.f16(half %m, half 0.0)
  %clamped = call half @llvm.minnum.f16(half %floor, half 1.0)
  %bits = bitcast half %clamped to i16
  %r = zext i16 %bits to i32
  ret i32 %r
}

declare half @llvm.fma.f16(half, half, half)
declare half @llvm.maxnum.f16(half, half)
declare half @llvm.minnum.f16(half, half)
