; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -global-isel -verify-machineinstrs %s
; expect: invalid
; in: 14-17
; why: An AND of two constants becomes a move although a select reads its SCC.
define i32 @constant_fold_live_scc_from_ir() {
  %k = call i32 @llvm.amdgcn.readfirstlane(i32 12)
  %bit = and i32 %k, 4
  %set = icmp ne i32 %bit, 0
  %s = select i1 %set, i32 3, i32 9
  %r = add i32 %s, %bit
  ret i32 %r
}

declare i32 @llvm.amdgcn.readfirstlane(i32)
