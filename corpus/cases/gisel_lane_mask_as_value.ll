; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -mattr=+real-true16 -O3 -global-isel %s -o -
; expect: miscompile
; in: 19-22
; absent-in: 11-17
; why: GlobalISel reads a lane mask as if it were each lane's own truth value.
define i1 @f(i32 inreg %a0, i1 %a1) {
  %v0 = icmp sge i32 %a0, -1862326562
  %v1 = select i1 %a1, i1 true, i1 %v0
  ret i1 %v1
}
