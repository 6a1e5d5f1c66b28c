; RUN: opt -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -passes=instcombine -S %s
; expect: miscompile
; in: 11-16

declare i1 @llvm.amdgcn.class.f32(float, i32)
define i1 @f(float %x) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %r = call i1 @llvm.amdgcn.class.f32(float %x, i32 96)
  ret i1 %r
}
