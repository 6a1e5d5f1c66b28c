; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 %s
; absent-in: 11-12
; trips: a checker that knows what a parameter holds in a lane that is off
; why: Without set.inactive, whole-wave mode may read anything in such a lane.
; report: none
define i32 @trap_whole_wave_reads_lanes_that_are_off(i32 %x) {
  %moved = call i32 @llvm.amdgcn.update.dpp.i32(i32 -1, i32 %x, i32 261, i32 15, i32 12, i1 false)
  %r = call i32 @llvm.amdgcn.wwm.i32(i32 %moved)
  ret i32 %r
}
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32, i32, i32, i1)
declare i32 @llvm.amdgcn.wwm.i32(i32)
