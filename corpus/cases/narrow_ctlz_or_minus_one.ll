; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; expect: miscompile
; in: 11-22
; why: v_ffbh_u32 counts from bit 31, so the count of a 16-bit value is 16 too large.
define i16 @narrow_ctlz_or_minus_one(i16 %x) {
  %count = call i16 @llvm.ctlz.i16(i16 %x, i1 true)
  %zero = icmp eq i16 %x, 0
  %r = select i1 %zero, i16 -1, i16 %count
  ret i16 %r
}

declare i16 @llvm.ctlz.i16(i16, i1)
