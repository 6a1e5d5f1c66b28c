; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; expect: miscompile
; in: 18-22
; why: The top bytes of an arithmetic shift are copies of the sign, but the v_perm_b32 matcher traces them to ordinary bytes of the source.
define i32 @perm_ashr_sign_bytes(i32 %x) {
  %short = trunc i32 %x to i16
  %low = zext i16 %short to i32
  %shifted = ashr i32 %x, 16
  %high = and i32 %shifted, -65536
  %r = or i32 %low, %high
  ret i32 %r
}
