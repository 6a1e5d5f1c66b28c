; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 %s
; expect: miscompile
; in: 20-22
; absent-in: 11-14
; why: The s_add that forms the address of the second slot is placed between the compare and the s_cselect and overwrites SCC.

define i32 @f(i32 inreg %c, i32 %x, i32 %y) {
  %a = alloca i32, addrspace(5)
  %b = alloca i32, addrspace(5)
  %d = alloca i32, addrspace(5)
  store volatile i32 0, ptr addrspace(5) %d
  store volatile i32 %x, ptr addrspace(5) %a
  store volatile i32 %y, ptr addrspace(5) %b
  %z = icmp eq i32 %c, 0
  %p = select i1 %z, ptr addrspace(5) %a, ptr addrspace(5) %b
  %r = load volatile i32, ptr addrspace(5) %p
  ret i32 %r
}
