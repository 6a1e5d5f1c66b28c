; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 11-22
; why: f32 rcp flushes denormal inputs and results in every mode, and the constant fold does not.
target triple = "amdgcn--"

define float @rcp_denormal() "target-cpu"="gfx900" {
  %r = call float @llvm.amdgcn.rcp.f32(float 0x3800000000000000)
  ret float %r
}

declare float @llvm.amdgcn.rcp.f32(float)
