; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010 %s
; expect: miscompile
; in: 11-22
; why: 0xffffc000 becomes the inline constant -2.0 in an operand whose high half is read.
define float @op_sel_literal_from_ir(float %x, float %y, i1 %p) {
  %k = call i32 @llvm.amdgcn.sbfe.i32(i32 -16384, i32 0, i32 31)
  br i1 %p, label %use, label %out
use:
  %pair = bitcast i32 %k to <2 x half>
  %high = extractelement <2 x half> %pair, i32 1
  %wide = fpext half %high to float
  %r = call float @llvm.fma.f32(float %x, float %wide, float %y)
  ret float %r
out:
  %f = sitofp i32 %k to float
  ret float %f
}

declare i32 @llvm.amdgcn.sbfe.i32(i32, i32, i32)
declare float @llvm.fma.f32(float, float, float)
