package prog

func packedRows() []Info {
	return []Info{
		vop3p("V_PK_ADD_F16", "fadd", "2xf16 = 2xf16, 2xf16", Commutes, Hardware),
		vop3p("V_PK_MUL_F16", "fmul", "2xf16 = 2xf16, 2xf16", Commutes, Hardware),
		vop3p("V_PK_MIN_F16", "fmin", "2xf16 = 2xf16, 2xf16", Commutes|PassesDenormals, Hardware),
		vop3p("V_PK_MAX_F16", "fmax", "2xf16 = 2xf16, 2xf16", Commutes|PassesDenormals, Hardware),
		vop3p("V_PK_FMA_F16", "fma", "2xf16 = 2xf16, 2xf16, 2xf16"),
		vop3p("V_PK_ADD_U16", "add", "2xu16 = 2xu16, 2xu16", Commutes, Hardware),
		vop3p("V_PK_SUB_U16", "sub", "2xu16 = 2xu16, 2xu16"),
		vop3p("V_PK_MIN_U16", "min", "2xu16 = 2xu16, 2xu16", Commutes),
		vop3p("V_PK_MAX_U16", "max", "2xu16 = 2xu16, 2xu16", Commutes),
		vop3p("V_PK_MAD_U16", "mad", "2xu16 = 2xu16, 2xu16, 2xu16"),
		vop3p("V_PK_ADD_I16", "add", "2xi16 = 2xi16, 2xi16", Commutes),
		vop3p("V_PK_SUB_I16", "sub", "2xi16 = 2xi16, 2xi16"),
		vop3p("V_PK_MIN_I16", "min", "2xi16 = 2xi16, 2xi16", Commutes),
		vop3p("V_PK_MAX_I16", "max", "2xi16 = 2xi16, 2xi16", Commutes),
		vop3p("V_PK_MAD_I16", "mad", "2xi16 = 2xi16, 2xi16, 2xi16"),
		vop3p("V_PK_MUL_LO_U16", "mul", "2xu16 = 2xu16, 2xu16", Commutes),
		vop3p("V_PK_LSHLREV_B16", "shl", "2xb16 = 2xb16, 2xb16", Reversed),
		vop3p("V_PK_LSHRREV_B16", "lshr", "2xb16 = 2xb16, 2xb16", Reversed),
		vop3p("V_PK_ASHRREV_I16", "ashr", "2xi16 = 2xi16, 2xi16", Reversed),

		// A mix source is an f32, or under OpSelHi the f16 that OpSel picks. NegHi means abs.
		vop3p("V_MAD_MIX_F32", "mad_mix", "f32 = f16, f16, f16", hasMadMix),
		vop3p("V_MAD_MIXLO_F16", "mad_mixlo", "b32 = f16, f16, f16, b32:tied", hasMadMix),
		vop3p("V_MAD_MIXHI_F16", "mad_mixhi", "b32 = f16, f16, f16, b32:tied", hasMadMix),
		vop3p("V_FMA_MIX_F32", "fma_mix", "f32 = f16, f16, f16", hasFmaMix, Hardware),
		vop3p("V_FMA_MIXLO_F16", "fma_mixlo", "b32 = f16, f16, f16, b32:tied", hasFmaMix),
		vop3p("V_FMA_MIXHI_F16", "fma_mixhi", "b32 = f16, f16, f16, b32:tied", hasFmaMix),
	}
}
