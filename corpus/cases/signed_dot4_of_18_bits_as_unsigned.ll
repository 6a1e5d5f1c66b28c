; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200 -O2 %s -o -
; expect: miscompile
; in: 18-22
; absent-in: 11-17
; why: A sum of signed byte products in a type of under 32 bits becomes v_dot4 with the wrong signs.
define i18 @f(i8 %a0, i8 %a1, i8 %a2, i8 %a3, i18 %a4) {
  %v0 = sext i8 %a0 to i18
  %v1 = sext i8 %a2 to i18
  %v2 = mul i18 %v0, %v1
  %v3 = sext i8 %a3 to i18
  %v4 = sext i8 %a1 to i18
  %v5 = mul i18 %v3, %v4
  %v6 = add i18 %v5, %a4
  %v7 = add i18 %v2, %v6
  ret i18 %v7
}
