; RUN: opt -mtriple=amdgcn-- -mcpu=gfx1030 '-passes=instcombine<no-verify-fixpoint>' -S %s
target triple = "amdgcn--"

define void @f(half %0, half %1, half %2) "denormal-fp-math-f32"="preserve-sign,preserve-sign" "target-cpu"="gfx1030" "target-features"="+wavefrontsize64,-wavefrontsize32" {
  %4 = fpext half %0 to float
  %5 = call half @llvm.amdgcn.fmed3.f16(half %1, half %2, half 0xH7C00)
  %6 = fpext half %5 to float
  %7 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %4, float %6)
  call void @sink.v2f16(<2 x half> %7)
  %8 = call <2 x half> @llvm.copysign.v2f16(<2 x half> %7, <2 x half> %7)
  call void @sink.v2f16(<2 x half> %8)
  ret void
}

declare half @llvm.amdgcn.fmed3.f16(half, half, half)
declare <2 x half> @llvm.amdgcn.cvt.pkrtz(float, float)
declare void @sink.v2f16(<2 x half>)
declare <2 x half> @llvm.copysign.v2f16(<2 x half>, <2 x half>)
