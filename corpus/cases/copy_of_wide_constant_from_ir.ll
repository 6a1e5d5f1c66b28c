; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s
; expect: miscompile
; in: 22
; why: Two phis share a 64-bit constant, and its copy becomes an s_mov_b64 that loses the high half.
define i64 @copy_of_wide_constant_from_ir(i64 inreg %x, i64 inreg %y, i32 inreg %n) {
entry:
  %c = icmp eq i32 %n, 0
  br i1 %c, label %other, label %join
other:
  %square = mul i64 %x, %x
  %pointer = inttoptr i64 %y to i8*
  br label %join
join:
  %a = phi i64 [ %square, %other ], [ -2147483648, %entry ]
  %p = phi i8* [ %pointer, %other ], [ inttoptr (i64 -2147483648 to i8*), %entry ]
  %b = ptrtoint i8* %p to i64
  %r = add i64 %a, %b
  ret i64 %r
}
