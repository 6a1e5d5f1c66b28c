; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; expect: miscompile
; in: 11-22
; why: The f16 clamp of a float's low half moves onto the f32 multiply, which clamps the whole float.
define half @clamp_other_type_from_ir(float %x, float %y) {
  %m = fmul float %x, %y
  %bits = bitcast float %m to i32
  %low = trunc i32 %bits to i16
  %h = bitcast i16 %low to half
  %floor = call half @llvm.maxnum.f16(half %h, half 0.0)
  %r = call half @llvm.minnum.f16(half %floor, half 1.0)
  ret half %r
}

declare half @llvm.maxnum.f16(half, half)
declare half @llvm.minnum.f16(half, half)
