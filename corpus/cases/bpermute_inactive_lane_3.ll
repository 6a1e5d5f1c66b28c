; RUN: opt -mtriple=amdgcn-- -mcpu=gfx900 '-passes=instcombine<no-verify-fixpoint>' -S %s
; expect: miscompile
; in: 21-22
; why: ds_bpermute gives 0 where the source lane is off, and the fold gives the data.
target triple = "amdgcn--"

define i32 @bpermute_inactive_lane_3() "target-cpu"="gfx900" {
  %r = call i32 @llvm.amdgcn.ds.bpermute(i32 0, i32 undef)
  ret i32 %r
}

declare i32 @llvm.amdgcn.ds.bpermute(i32, i32)
