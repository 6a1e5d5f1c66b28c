; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; expect: crash
; in: 13-22
; absent-in: 11-12
; why: The type legalizer cannot promote an operand of the extension of a vector of three i48.
define <3 x i64> @extension_of_three_i48(<3 x i48> %x, <3 x i48> %y) {
  %sum = add <3 x i48> %x, %y
  %r = zext <3 x i48> %sum to <3 x i64>
  ret <3 x i64> %r
}
