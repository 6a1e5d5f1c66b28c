; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx950 -O2 %s -o -
; expect: miscompile
; in: 22
; absent-in: 11-19
; why: The negation of six extended halves becomes a NaN constant where it feeds an fma of which only the low three lanes are used.
define amdgpu_kernel void @f(<6 x half> %a0, ptr addrspace(1) %a1, <6 x float> %a2, <6 x float> %a3) {
  %v0 = alloca <6 x half>, addrspace(5)
  %v1 = fpext <6 x half> %a0 to <6 x float>
  %v2 = fneg <6 x float> %v1
  %v3 = call <6 x float> @llvm.fma.v6f32(<6 x float> %a3, <6 x float> %a2, <6 x float> %v2)
  %v4 = bitcast <6 x float> %v3 to i192
  %v5 = trunc i192 %v4 to i96
  store i96 %v5, ptr addrspace(5) %v0
  %v6 = load <6 x half>, ptr addrspace(5) %v0
  store <6 x half> %v6, ptr addrspace(1) %a1, align 4
  ret void
}

declare <6 x float> @llvm.fma.v6f32(<6 x float>, <6 x float>, <6 x float>)
