; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -O1 %s -o -
; expect: crash
; in: 17-22
; absent-in: 11-16
; why: SelectionDAG crashes on frexp of a vector whose length is no power of two, with 16-bit exponents.
define <5 x i16> @f(<5 x float> %a0) {
  %v0 = call { <5 x float>, <5 x i16> } @llvm.frexp.v5f32.v5i16(<5 x float> %a0)
  %v1 = extractvalue { <5 x float>, <5 x i16> } %v0, 1
  ret <5 x i16> %v1
}

declare { <5 x float>, <5 x i16> } @llvm.frexp.v5f32.v5i16(<5 x float>)
