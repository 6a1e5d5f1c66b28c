; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
target triple = "amdgcn--"

define float @legacy_multiply(float %x) "target-cpu"="gfx900" {
  ret float %x
}
