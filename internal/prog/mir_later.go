package prog

import (
	"slices"
	"strings"
)

// The rows of this file came with CDNA, with gfx1150 and with gfx12.

func cdnaRows() []Info {
	return []Info{
		vop3("V_ACCVGPR_READ_B32", "mov", "b32 = b32:a", HasAGPRs, NoDPP),
		vop3("V_ACCVGPR_WRITE_B32", "mov", "b32:a = b32", HasAGPRs, NoDPP),
		fixed("V_ACCVGPR_MOV_B32", "mov", "b32:a = b32:a", UnifiedAGPRs),
		fixed("AV_MOV_B32_IMM_PSEUDO", "mov", "b32:a = b32:k", HasAGPRs, since(21)),
		fixed("AV_MOV_B64_IMM_PSEUDO", "mov", "b64:a = b64:k", HasAGPRs, since(22)),
		vop3p("V_PK_ADD_F32", "fadd", "2xf32 = 2xf32, 2xf32", Commutes, hasPackedF32),
		vop3p("V_PK_MUL_F32", "fmul", "2xf32 = 2xf32, 2xf32", Commutes, hasPackedF32),
		vop3p("V_PK_FMA_F32", "fma", "2xf32 = 2xf32, 2xf32, 2xf32", hasPackedF32),
		vop3p("V_PK_MOV_B32", "pack_dwords", "b64 = 2xb32, 2xb32", hasPackedF32),
		vop("V_FMAC_F64", "fma", "f64 = f64, f64, f64:tied", hasPackedF32),
		vop("V_MOV_B64", "mov", "b64 = b64", hasMove64),
		vop3("V_LSHL_ADD_U64", "lshl_add64", "u64 = u64, u32, u64", hasMove64),
	}
}

func scalarFloatRows() []Info {
	row := func(name, meaning, signature string, facts ...fact) Info {
		return salu(name, meaning, signature, append([]fact{HasScalarFloat, since(18), ModeUse}, facts...)...)
	}
	rows := []Info{
		row("S_FMAAK_F32", "fma", "f32 = f32, f32, f32:k"),
		row("S_FMAMK_F32", "fma", "f32 = f32, f32:k, f32"),
		row("S_CVT_F32_I32", "convert", "f32 = i32"),
		row("S_CVT_F32_U32", "convert", "f32 = u32"),
		row("S_CVT_I32_F32", "convert", "i32 = f32"),
		row("S_CVT_U32_F32", "convert", "u32 = f32"),
		row("S_CVT_F16_F32", "convert", "f16 = f32"),
		row("S_CVT_F32_F16", "convert", "f32 = f16"),
		row("S_CVT_HI_F32_F16", "convert_high", "f32 = b32"),
		row("S_CVT_PKRTZ_F16_F32", "pkrtz", "b32 = f32, f32", on(AllCPUs).named("S_CVT_PK_RTZ_F16_F32")),
	}
	add := func(name, meaning, signature string, facts ...fact) {
		rows = append(rows, sized(row, "16 32", "S_"+strings.ToUpper(name)+"_F#", meaning, signature, facts...)...)
	}
	for name := range strings.FieldsSeq("add sub mul min max") {
		add(name, "f"+name, twoFloats)
	}
	for name := range strings.FieldsSeq("floor ceil trunc rndne") {
		add(name, name, oneFloat)
	}
	add("minimum", "minimum", twoFloats, gfx12On)
	add("maximum", "maximum", twoFloats, gfx12On)
	add("fmac", "fma", threeFloats+":tied")
	for i, condition := range strings.Fields(floatConditions) {
		add("CMP_"+condition, "cmp", "= f#, f#", WritesSCC, Pred(i+1))
	}
	return rows
}

func gfx12Rows() []Info {
	rows := slices.Concat(
		sized(vop3, "32 64", "V_MINIMUM_F#", "minimum", twoFloats, Commutes|PassesDenormals, gfx12On, noField(ModeUse)),
		sized(vop3, "32 64", "V_MAXIMUM_F#", "maximum", twoFloats, Commutes|PassesDenormals, gfx12On, noField(ModeUse)),
		[]Info{
			salu("S_ADD_U64", "ir.add", "u64 = u64, u64", Commutes, gfx12On),
			salu("S_SUB_U64", "ir.sub", "u64 = u64, u64", gfx12On),
			salu("S_MUL_U64", "mul", "u64 = u64, u64", Commutes, gfx12On),
		})
	for name := range strings.FieldsSeq("rcp rsq sqrt log exp") {
		prefix := "V_S_" + strings.ToUpper(name)
		rows = append(rows,
			vop3(prefix+"_F16", name, "f16:s = f16:s", gfx12On),
			vop3(prefix+"_F32", name, "f32:s = f32:s", gfx12On, FlushesAlways))
	}
	return rows
}
