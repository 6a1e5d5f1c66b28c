; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1201 -O0 -global-isel %s -o -
; expect: miscompile
; in: 18-22
; absent-in: 11-17
; why: At O0, a value that leaves a divergent loop is copied before EXEC is restored, so in no lane.
define <3 x half> @f(<3 x half> %a0, <3 x half> %a1, i1 %a2) {
bb0:
  br label %bb1

bb1:
  %v0 = fmul <3 x half> %a0, %a1
  %v1 = and i1 false, %a2
  %v2 = xor i1 %v1, true
  br i1 %v2, label %bb2, label %bb1

bb2:
  ret <3 x half> %v0
}
