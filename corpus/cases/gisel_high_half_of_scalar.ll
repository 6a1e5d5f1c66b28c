; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -global-isel %s
; expect: miscompile
; in: 21-22
; absent-in: 11-17
; why: Both v_cndmask_b16 read s0 without op_sel, so the high result gets the low half.
define half @gisel_high_half_of_scalar(<2 x half> inreg %x, <2 x half> %y, <2 x i1> %c) {
  %both = select <2 x i1> %c, <2 x half> %y, <2 x half> %x
  %r = extractelement <2 x half> %both, i32 1
  ret half %r
}
