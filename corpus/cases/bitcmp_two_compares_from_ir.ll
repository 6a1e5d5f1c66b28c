; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel %s
; expect: miscompile
; in: 18-22
; absent-in: 11-17
; why: Two compares of one masked bit become one bit test, whose sense is wrong for the first.
define i32 @bitcmp_two_compares_from_ir(i32 inreg %x) {
  %bit = and i32 %x, 4
  %set = icmp ne i32 %bit, 0
  %p = select i1 %set, i32 3, i32 7
  %clear = icmp eq i32 %bit, 0
  %q = select i1 %clear, i32 20, i32 9
  %r = sub i32 %p, %q
  ret i32 %r
}
