; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -verify-machineinstrs %s
; expect: invalid
; in: 21-22
; why: A shifted SGPR becomes a source of an SDWA select, which already reads VCC.
define i32 @sdwa_constant_bus_from_ir(i32 inreg %s, i32 %x, i32 %y, i1 %p) {
  %zero = call i32 @llvm.amdgcn.ubfe.i32(i32 %x, i32 0, i32 0)
  %sixteen = add i32 %zero, 16
  br i1 %p, label %use, label %out
use:
  %high = lshr i32 %s, %sixteen
  %less = icmp ult i32 %x, %y
  %r = select i1 %less, i32 %y, i32 %high
  ret i32 %r
out:
  ret i32 %sixteen
}

declare i32 @llvm.amdgcn.ubfe.i32(i32, i32, i32)
