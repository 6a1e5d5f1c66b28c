; Every feature of the model that is not a row with a fixed signature.

define amdgpu_ps <2 x half> @vectors(<2 x half> inreg %v, half noundef %h, i8 %i) {
  %e = extractelement <2 x half> %v, i8 %i
  %n = insertelement <2 x half> <half poison, half 1.0>, half %e, i64 0
  %s = shufflevector <2 x half> %n, <2 x half> splat (half 2.0), <3 x i32> <i32 3, i32 poison, i32 0>
  %z = shufflevector <3 x half> %s, <3 x half> poison, <2 x i32> zeroinitializer
  %c = fcmp nnan ult half %h, 0xH7C01
  %r = select nsz i1 %c, <2 x half> %z, <2 x half> zeroinitializer
  ret <2 x half> %r
}

define { i8, i1 } @structs(i8 %0, i8) {
  %3 = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %0, i8 %1)
  %4 = extractvalue { i8, i1 } %3, 1
  %5 = insertvalue { i8, i1 } { i8 -128, i1 undef }, i1 %4, 1
  call void @"a sink"({ <2 x float>, <2 x i32> } { <2 x float> <float 1.0, float -0.0>, <2 x i32> zeroinitializer })
  call void @sink.i1.s.i8.i1(i1 %4, { i8, i1 } %3)
  ret { i8, i1 } %5
}

define amdgpu_kernel void @stores(ptr addrspace(1) %out, ptr %unused, double %"1 \22x\22") #0 {
  store volatile double %"1 \22x\22", ptr addrspace(1) %out
  store volatile <3 x i16> <i16 1, i16 2, i16 3>, ptr addrspace(3) undef, align 2
  store volatile i33 -1, ptr null
  ret void
}

define noundef nofpclass(nan psub) float @attributes(float nofpclass(inf nzero) %x, i32 range(i32 -4, 8) %n, <2 x i8> %v) #1 {
  %bits = call noundef range(i32 0, 33) i32 @llvm.ctpop.i32(i32 %n)
  %both = call range(i8 0, 9) <2 x i8> @llvm.ctpop.v2i8(<2 x i8> %v)
  %wide = zext nneg i32 %bits to i64
  %r = call nofpclass(snan) float @llvm.amdgcn.rcp.f32(float 0x7FF0000020000000) strictfp
  ret float %r
}

define amdgpu_vs void @ieee_shader() "amdgpu-ieee"="true" "denormal-fp-math"="preserve-sign" "denormal-fp-math-f32"="ieee" {
  %exec = call i64 @llvm.read_register.i64(metadata !0)
  unreachable
}

attributes #0 = { "target-cpu"="gfx1030" "target-features"="+wavefrontsize64" "amdgpu-dx10-clamp"="false" "unsafe-fp-math"="true" }
attributes #1 = { strictfp "amdgpu-ieee"="false" "denormal-fp-math-f32"="ieee,preserve-sign" "no-nans-fp-math"="true" }

!0 = !{!"exec"}
