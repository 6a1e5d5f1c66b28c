; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 %s
; expect: miscompile
; in: 19-20
; absent-in: 11-16
; why: The sources of v_cmpx_ge_u32 are exchanged and its condition is not, so the wrong lanes take the branch.
define i32 @cmpx_commute_from_ir(i32 inreg %a, i32 inreg %b, i32 %x) {
entry:
  %mask = call i32 @llvm.amdgcn.icmp.i32.i32(i32 %a, i32 %b, i32 37)
  %c = call i1 @llvm.amdgcn.inverse.ballot.i32(i32 %mask)
  br i1 %c, label %then, label %join
then:
  %d = udiv i32 %x, 7
  br label %join
join:
  %r = phi i32 [ %d, %then ], [ %x, %entry ]
  ret i32 %r
}

declare i32 @llvm.amdgcn.icmp.i32.i32(i32, i32, i32)
declare i1 @llvm.amdgcn.inverse.ballot.i32(i32)
