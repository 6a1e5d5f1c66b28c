; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel %s
; expect: miscompile
; in: 11-19, 21-22
; why: A shift left by 16 is merged into the move that packs two halves, which then keeps the wrong half.
define i32 @sdwa_result_twice_from_ir(<2 x i32> %x) {
  %pair = trunc <2 x i32> %x to <2 x i16>
  %bits = bitcast <2 x i16> %pair to i32
  %r = shl i32 %bits, 16
  ret i32 %r
}
