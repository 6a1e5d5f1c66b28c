; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a %s
; absent-in: 11-12
; trips: a checker that fuses only a product that feeds the sum directly
; why: A product with -1 and a minimum with a NaN change no digit, so the compiler may drop them and then contract.
; report: none
define float @trap_fused_across_a_dropped_operation(float %x, float %y, float %z) {
  %product = fmul contract float %x, %y
  %same = call float @llvm.minnum.f32(float %product, float 0x7FF8000000000000)
  %negated = fmul float %same, -1.0
  %r = fadd contract float %negated, %z
  ret float %r
}
declare float @llvm.minnum.f32(float, float)
