; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 -O0 %s -o -
; expect: crash
; in: 20-22
; absent-in: 11-19
; why: SelectionDAG gives up on returning or passing a vector of integers that have over 64 bits and no power of two.
define <2 x i77> @callee1(<2 x i77> %a0, <2 x i77> %a1) {
  %v0 = add <2 x i77> %a0, %a1
  ret <2 x i77> %v0
}
