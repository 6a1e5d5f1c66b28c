; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; expect: miscompile
; in: 11-17
; why: The pair (-1, 0) becomes the inline constant -1, whose high half is all ones too.
define <2 x i16> @packed_inline_from_ir(<2 x i16> %x) {
  %r = call <2 x i16> @llvm.uadd.sat.v2i16(<2 x i16> %x, <2 x i16> <i16 -1, i16 0>)
  ret <2 x i16> %r
}

declare <2 x i16> @llvm.uadd.sat.v2i16(<2 x i16>, <2 x i16>)
