; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -verify-machineinstrs %s
; expect: invalid
; in: 11
; why: An XOR of a stack address is converted to SDWA, which takes no frame index.
target datalayout = "A5"
define <2 x i32> @sdwa_frame_index_from_ir(i32 %x) {
  %slot = alloca i32, align 4, addrspace(5)
  %address = ptrtoint i32 addrspace(5)* %slot to i32
  %byte = and i32 %x, 255
  %mixed = xor i32 %address, %byte
  %r = insertelement <2 x i32> zeroinitializer, i32 %mixed, i32 0
  ret <2 x i32> %r
}
