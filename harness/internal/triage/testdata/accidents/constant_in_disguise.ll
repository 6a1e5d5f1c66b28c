; RUN: opt -mtriple=amdgcn-- -mcpu=gfx1030 '-passes=instcombine<no-verify-fixpoint>' -S %s
target triple = "amdgcn--"

define void @f(i32 %0) "target-cpu"="gfx1030" "target-features"="+wavefrontsize32,-wavefrontsize64" {
  %2 = call i32 @llvm.usub.sat.i32(i32 %0, i32 -1)
  %3 = uitofp nneg i32 %2 to half
  %4 = fneg half %3
  %5 = call half @llvm.amdgcn.sin.f16(half %4)
  call void @sink.f16(half %5)
  ret void
}

declare i32 @llvm.usub.sat.i32(i32, i32)
declare half @llvm.amdgcn.sin.f16(half)
declare void @sink.f16(half)
