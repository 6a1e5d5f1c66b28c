; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 %s -o -
; expect: miscompile
; in: 15-22
; absent-in: 11-14
; why: A truth value on the stack is read as a byte that is 0 or 1, although the caller stores it unmasked.
define i32 @truth_value_on_the_stack(i32 %x) {
  %low = trunc i32 %x to i1
  %r = call i32 @widen(<16 x i32> zeroinitializer, <16 x i32> zeroinitializer, i1 %low)
  ret i32 %r
}

define internal i32 @widen(<16 x i32> %a, <16 x i32> %b, i1 %flag) noinline {
  %r = zext i1 %flag to i32
  ret i32 %r
}
