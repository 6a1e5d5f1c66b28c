; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; expect: miscompile
; in: 11-22
; why: The 16-bit shift leaves the high half zero, and the byte selection that replaces it fills it with the sign.
define i32 @sdwa_ashr_i16_from_ir(i16 %x, i32 %y) {
  %top = ashr i16 %x, 8
  %wide = zext i16 %top to i32
  %r = add i32 %wide, %y
  ret i32 %r
}
