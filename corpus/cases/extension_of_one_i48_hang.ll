; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; expect: timeout
; in: 20-22
; why: SelectionDAG does not finish on the extension of a vector of one odd integer.
define <1 x i64> @extension_of_one_i48_hang(<1 x i64> %x) {
  %narrow = trunc <1 x i64> %x to <1 x i48>
  %r = zext <1 x i48> %narrow to <1 x i64>
  ret <1 x i64> %r
}
