; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 17-22
; absent-in: 11-14
; why: A class test reads the encoding and fcmp flushes its inputs, and the one is traded for the other.
target triple = "amdgcn--"

define i1 @class_zero_flushed(i32 %x) "denormal-fp-math-f32"="preserve-sign,preserve-sign" "target-cpu"="gfx900" {
  %t1 = bitcast i32 %x to float
  %r = call i1 @llvm.is.fpclass.f32(float %t1, i32 240)
  ret i1 %r
}

declare i1 @llvm.is.fpclass.f32(float, i32)
