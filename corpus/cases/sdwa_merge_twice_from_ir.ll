; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel %s
; expect: miscompile
; in: 11-19, 21-22
; why: The move that packs two halves already preserves one register and is given a second, so the OR is lost.
define i32 @sdwa_merge_twice_from_ir(<2 x i32> %x, i16 %a, i16 %b) {
  %pair = trunc <2 x i32> %x to <2 x i16>
  %bits = bitcast <2 x i16> %pair to i32
  %sum = add i16 %a, %b
  %up = shl i16 %sum, 8
  %byte1 = zext i16 %up to i32
  %r = or i32 %bits, %byte1
  ret i32 %r
}
