; Correct code that uses what clang's usual output does not. Every function must be judged, and none may fail.
target triple = "amdgcn-amd-amdhsa"

@table = internal addrspace(4) constant [4 x i32] [i32 3, i32 1, i32 4, i32 1]
@steps = internal addrspace(4) constant [2 x ptr] [ptr @twice, ptr @negate]
@counter = addrspace(1) global i32 7
@shared = internal addrspace(3) global [64 x i32] undef, align 16

define internal i32 @twice(i32 %x) noinline {
  %r = shl i32 %x, 1
  ret i32 %r
}

define internal i32 @negate(i32 %x) noinline {
  %r = sub i32 0, %x
  ret i32 %r
}

define i32 @indirect_call(i32 %x, i32 %y) {
  %i = and i32 %y, 1
  %at = getelementptr [2 x ptr], ptr addrspace(4) @steps, i32 0, i32 %i
  %f = load ptr, ptr addrspace(4) %at
  %r = call i32 %f(i32 %x)
  %s = add i32 %r, %y
  ret i32 %s
}

define i32 @recursion(i32 %x) {
  %n = and i32 %x, 7
  %done = icmp eq i32 %n, 0
  br i1 %done, label %end, label %more
more:
  %less = sub i32 %x, 1
  %inner = call i32 @recursion(i32 %less)
  %r = xor i32 %inner, %x
  %s = mul i32 %r, 3
  ret i32 %s
end:
  ret i32 %x
}

define i32 @constant_table(i32 %x) {
  %i = and i32 %x, 3
  %at = getelementptr [4 x i32], ptr addrspace(4) @table, i32 0, i32 %i
  %r = load i32, ptr addrspace(4) %at
  ret i32 %r
}

define i32 @stack_arguments(<32 x i32> %v, i16 %a, double %b, <3 x i8> %c) {
  %x = extractelement <32 x i32> %v, i32 31
  %y = sext i16 %a to i32
  %bits = bitcast double %b to i64
  %z = trunc i64 %bits to i32
  %e = extractelement <3 x i8> %c, i32 2
  %w = zext i8 %e to i32
  %s = add i32 %x, %y
  %t = xor i32 %s, %z
  %r = sub i32 %t, %w
  ret i32 %r
}

define { i96, <3 x half>, i1 } @odd_types(i96 %a, i7 signext %b, <3 x half> %c, { i8, float } %d) {
  %wide = sext i7 %b to i96
  %p = mul i96 %a, %wide
  %q = fneg <3 x half> %c
  %f = extractvalue { i8, float } %d, 1
  %less = fcmp olt float %f, 1.0
  %r0 = insertvalue { i96, <3 x half>, i1 } poison, i96 %p, 0
  %r1 = insertvalue { i96, <3 x half>, i1 } %r0, <3 x half> %q, 1
  %r2 = insertvalue { i96, <3 x half>, i1 } %r1, i1 %less, 2
  ret { i96, <3 x half>, i1 } %r2
}

define i64 @scalar_arguments(i32 inreg %a, i32 %b, i64 inreg %c) {
  %d = sub i32 %a, %b
  %e = zext i32 %d to i64
  %r = mul i64 %e, %c
  ret i64 %r
}

define i32 @switch_on_value(i32 %x, i32 %y) {
entry:
  switch i32 %x, label %other [ i32 1, label %one
                                i32 2, label %two
                                i32 77, label %one ]
one:
  %a = mul i32 %y, %y
  br label %two
two:
  %b = phi i32 [ %a, %one ], [ %y, %entry ]
  %c = lshr i32 %b, 1
  ret i32 %c
other:
  ret i32 -5
}

define i32 @private_array(i32 %x, i32 %y) {
  %a = alloca [40 x i32], addrspace(5)
  call void @llvm.memset.p5.i32(ptr addrspace(5) %a, i8 1, i32 160, i1 false)
  %i = and i32 %x, 31
  %j = and i32 %y, 31
  %p = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %q = getelementptr i32, ptr addrspace(5) %a, i32 %j
  store i32 %y, ptr addrspace(5) %p
  %flat = addrspacecast ptr addrspace(5) %q to ptr
  %r = load volatile i32, ptr %flat
  ret i32 %r
}

define void @copies(ptr addrspace(1) noalias %to, ptr addrspace(1) noalias %from, i32 %n) {
  %size = and i32 %n, 63
  call void @llvm.memcpy.p1.p1.i32(ptr addrspace(1) %to, ptr addrspace(1) %from, i32 %size, i1 false)
  %next = getelementptr i8, ptr addrspace(1) %to, i32 3
  call void @llvm.memmove.p1.p1.i32(ptr addrspace(1) %next, ptr addrspace(1) %to, i32 21, i1 false)
  ret void
}

define amdgpu_kernel void @atomics(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %most) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %x = load i32, ptr addrspace(1) %at
  %a = atomicrmw add ptr addrspace(1) @counter, i32 %x syncscope("agent") monotonic
  %b = atomicrmw umax ptr addrspace(1) %most, i32 %x seq_cst
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %c = cmpxchg ptr addrspace(1) %own, i32 3, i32 %x monotonic monotonic
  %d = atomicrmw nand ptr addrspace(1) %own, i32 %x monotonic
  ret void
}

define amdgpu_kernel void @across_lanes(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %x = load i32, ptr addrspace(1) %at
  %a = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %x, i32 273, i32 15, i32 15, i1 false)
  %b = add i32 %a, %x
  %c = call i32 @llvm.amdgcn.ds.swizzle(i32 %b, i32 1055)
  %lane = and i32 %x, 124
  %d = call i32 @llvm.amdgcn.ds.bpermute(i32 %lane, i32 %c)
  %e = call i32 @llvm.amdgcn.readlane.i32(i32 %d, i32 5)
  %f = call i32 @llvm.amdgcn.wave.reduce.umax.i32(i32 %d, i32 1)
  %g = xor i32 %e, %f
  %r = add i32 %g, %d
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %r, ptr addrspace(1) %own
  ret void
}

define i32 @whole_wave(i32 %x) convergent {
  %all = call i32 @llvm.amdgcn.set.inactive.i32(i32 %x, i32 0)
  %a = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %all, i32 273, i32 15, i32 15, i1 false)
  %b = add i32 %a, %all
  %r = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %b)
  ret i32 %r
}

define amdgpu_kernel void @buffer_resource(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %offset = shl i32 %id, 2
  %from = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %in, i16 0, i64 200, i32 822243328)
  %to = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %out, i16 0, i64 240, i32 822243328)
  %x = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %from, i32 %offset, i32 0, i32 0)
  %y = add i32 %x, 1
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %y, ptr addrspace(8) %to, i32 %offset, i32 0, i32 0)
  ret void
}

define amdgpu_kernel void @hidden_arguments(ptr addrspace(1) inreg %out, i16 inreg %k, <3 x float> %v, ptr addrspace(4) byref({ i8, i64 }) %s) {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %field = getelementptr i8, ptr addrspace(4) %hidden, i32 12
  %size = load i16, ptr addrspace(4) %field
  %wide = zext i16 %size to i32
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %first = mul i32 %group, %wide
  %i = add i32 %first, %id
  %second = getelementptr { i8, i64 }, ptr addrspace(4) %s, i32 0, i32 1
  %n = load i64, ptr addrspace(4) %second
  %z = extractelement <3 x float> %v, i32 2
  %bits = bitcast float %z to i32
  %a = zext i32 %bits to i64
  %b = sext i16 %k to i64
  %c = add i64 %a, %b
  %r = xor i64 %c, %n
  %own = getelementptr i64, ptr addrspace(1) %out, i32 %i
  store i64 %r, ptr addrspace(1) %own
  ret void
}

define internal void @put(i32 %x) noinline {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(3) @shared, i32 %id
  store i32 %x, ptr addrspace(3) %at
  ret void
}

define amdgpu_kernel void @lds_in_callee(ptr addrspace(1) %out, i32 %k) "amdgpu-flat-work-group-size"="64,64" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x = mul i32 %id, %k
  call void @put(i32 %x)
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %other = xor i32 %id, 63
  %at = getelementptr i32, ptr addrspace(3) @shared, i32 %other
  %r = load i32, ptr addrspace(3) %at
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %r, ptr addrspace(1) %own
  ret void
}

define i64 @compares_across_the_wave(i32 %a, i32 %b, float %x) convergent {
  %below = call i64 @llvm.amdgcn.icmp.i64.i32(i32 %a, i32 %b, i32 36)
  %less = call i64 @llvm.amdgcn.fcmp.i64.f32(float %x, float 1.0, i32 4)
  %r = xor i64 %below, %less
  ret i64 %r
}

define i32 @writes_a_lane(i32 %x) convergent {
  %r = call i32 @llvm.amdgcn.writelane.i32(i32 7, i32 3, i32 %x)
  ret i32 %r
}

define bfloat @bfloat_unfused(bfloat %a, bfloat %b, bfloat %c) {
  %r = call bfloat @llvm.fmuladd.bf16(bfloat %a, bfloat %b, bfloat %c)
  ret bfloat %r
}

define float @select_as_minimum(float %a, float %b) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %less = fcmp olt float %a, %b
  %r = select nnan nsz i1 %less, float %a, float %b
  ret float %r
}

define float @negated_sine(float %turns) {
  %s = call float @llvm.amdgcn.sin.f32(float %turns)
  %r = fneg float %s
  ret float %r
}
