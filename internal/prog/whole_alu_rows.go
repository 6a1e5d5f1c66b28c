package prog

import (
	"slices"
	"strings"
)

// The rows of this file occur in whole programs only. The disassembler or llc has already said that the processor has the opcode, so
// a row says no more than what it computes.

func wholeALURows() []Info {
	return slices.Concat(laterIntegerRows(), laterFloatRows(), laterPackedRows())
}

func laterIntegerRows() []Info {
	const words = "u32 = u32, u32, u32"
	return []Info{
		vop("V_MOV_B16", "mov", "b16 = b16"),
		vop("V_NOT_B16", "not", "b16 = b16"),
		vop3("V_AND_B16", "and", "b16 = b16, b16"),
		vop3("V_OR_B16", "or", "b16 = b16, b16"),
		vop3("V_XOR_B16", "xor", "b16 = b16, b16"),
		vop3("V_CNDMASK_B16", "cndmask", "b16 = b16, b16, mask", HasMods),
		vop3("V_BITOP3_B16", "bitop3", "b16 = b16, b16, b16, u8:k", HasOpSel),
		vop3("V_BITOP3_B32", "bitop3", "b32 = b32, b32, b32, u8:k"),
		vop3("V_ADD_U64", "ir.add", "u64 = u64, u64"),
		vop3("V_SUB_U64", "ir.sub", "u64 = u64, u64"),
		vop3("V_MAD_U32_U16", "mad16", "u32 = u16, u16, u32", HasClamp),
		vop3("V_MAD_I32_I16", "mad16", "i32 = i16, i16, i32", HasClamp),
		vop3("V_MINMAX_I32", "minmax", "i32 = i32, i32, i32"),
		vop3("V_MINMAX_U32", "minmax", words),
		vop3("V_MAXMIN_I32", "maxmin", "i32 = i32, i32, i32"),
		vop3("V_MAXMIN_U32", "maxmin", words),
		vop3("V_LERP_U8", "lerp", words),
		vop3("V_QSAD_PK_U16_U8", "qsad", "u64 = u64, u32, u64"),
		vop3("V_MQSAD_PK_U16_U8", "mqsad", "u64 = u64, u32, u64"),
		vop("V_CVT_U32_U16", "extend", "u32 = u16"),
		vop("V_CVT_I32_I16", "extend", "i32 = i16"),
		vop("V_SAT_PK_U8_I16", "saturate_bytes", "b16 = b32"),
		vop3("V_ASHR_PK_I8_I32", "ashr_pack_i8", "b16 = i32, i32, u32", HasOpSel),
		vop3("V_ASHR_PK_U8_I32", "ashr_pack_u8", "b16 = i32, i32, u32", HasOpSel),
		vop("V_DOT2C_I32_I16", "sdot2", "i32 = 2xi16, 2xi16, i32:tied"),
		vop("V_DOT4C_I32_I8", "sdot4", "i32 = b32, b32, i32:tied"),
		vop("V_DOT8C_I32_I4", "sdot8", "i32 = b32, b32, i32:tied"),
	}
}

// sized writes a row for each of the float widths, which replace the # in its name and its signature.
func sized(row func(name, meaning, signature string, facts ...fact) Info, widths, name, meaning, signature string, facts ...fact) (rows []Info) {
	for width := range strings.FieldsSeq(widths) {
		rows = append(rows, row(strings.ReplaceAll(name, "#", width), meaning, strings.ReplaceAll(signature, "#", width), facts...))
	}
	return rows
}

const (
	oneFloat    = "f# = f#"
	twoFloats   = "f# = f#, f#"
	threeFloats = "f# = f#, f#, f#"
)

func laterFloatRows() []Info {
	return slices.Concat(
		sized(vop3, "32 64", "V_DIV_SCALE_F#", "div_scale", "f#, mask = f#, f#, f#"),
		sized(vop3, "32 64", "V_DIV_FMAS_F#", "div_fmas", "f# = f#, f#, f#, mask"),
		sized(vop3, "16 32 64", "V_DIV_FIXUP_F#", "div_fixup", threeFloats, HasOpSel),
		sized(vop3, "16", "V_MINIMUM_F#", "minimum", twoFloats),
		sized(vop3, "16", "V_MAXIMUM_F#", "maximum", twoFloats),
		sized(vop3, "16 32", "V_MINIMUM3_F#", "minimum3", threeFloats, HasOpSel),
		sized(vop3, "16 32", "V_MAXIMUM3_F#", "maximum3", threeFloats, HasOpSel),
		sized(vop3, "16 32", "V_MINIMUMMAXIMUM_F#", "minimummaximum", threeFloats),
		sized(vop3, "16 32", "V_MAXIMUMMINIMUM_F#", "maximumminimum", threeFloats),
		sized(vop3, "16 32", "V_CVT_PKNORM_I16_F#", "pknorm", "i32 = f#, f#"),
		sized(vop3, "16 32", "V_CVT_PKNORM_U16_F#", "pknorm", "u32 = f#, f#"),
		sized(vop, "16 32 64", "V_CMP_F_F#", "cmp", "mask = f#, f#"),
		sized(vop, "16 32 64", "V_CMP_TRU_F#", "cmp", "mask = f#, f#", Equal|Greater|Less|Unordered),
		[]Info{
			vop("V_RCP_IFLAG_F32", "rcp", "f32 = f32", FlushesAlways),
			vop("V_FMAC_LEGACY_F32", "fma_legacy", "f32 = f32, f32, f32:tied", FlushesAlways, Disputed),
			vop("V_MAC_LEGACY_F32", "fmad_legacy", "f32 = f32, f32, f32:tied", FlushesAlways, Disputed),
			vop("V_CVT_FLR_I32_F32", "floor_to_int", "i32 = f32"),
			vop("V_CVT_RPI_I32_F32", "half_up_to_int", "i32 = f32", Disputed),
			vop("V_CVT_F32_BF16", "from_bfloat", "f32 = b16", Disputed),
			vop3("V_CVT_PK_U8_F32", "insert_byte", "u32 = f32, u32, u32", Hardware),
			vop3("V_CVT_PK_F16_F32", "pack_nearest", "b32 = f32, f32"),
			vop3("V_CVT_PK_BF16_F32", "pack_bfloat", "b32 = f32, f32"),
			vop("V_DOT2C_F32_F16", "fdot2", "f32 = 2xf16, 2xf16, f32:tied"),
		})
}

func laterPackedRows() []Info {
	const dot = "i32 = b32, b32, i32"
	return []Info{
		vop3p("V_PK_FMAC_F16", "fma", "2xf16 = 2xf16, 2xf16, 2xf16:tied"),
		vop3p("V_PK_MINIMUM_F16", "minimum", "2xf16 = 2xf16, 2xf16"),
		vop3p("V_PK_MAXIMUM_F16", "maximum", "2xf16 = 2xf16, 2xf16"),
		vop3p("V_PK_MINIMUM3_F16", "minimum3", "2xf16 = 2xf16, 2xf16, 2xf16"),
		vop3p("V_PK_MAXIMUM3_F16", "maximum3", "2xf16 = 2xf16, 2xf16, 2xf16"),
		vop3p("V_DOT2_F32_F16", "fdot2", "f32 = 2xf16, 2xf16, f32"),
		vop3p("V_DOT2_U32_U16", "udot2", "u32 = 2xu16, 2xu16, u32"),
		vop3p("V_DOT2_I32_I16", "sdot2", "i32 = 2xi16, 2xi16, i32"),
		vop3p("V_DOT4_U32_U8", "udot4", dot),
		vop3p("V_DOT4_I32_I8", "sdot4", dot),
		vop3p("V_DOT8_U32_U4", "udot8", dot),
		vop3p("V_DOT8_I32_I4", "sdot8", dot),
		// On these, neg_lo says that a source is signed.
		vop3p("V_DOT4_I32_IU8", "sudot4", dot),
		vop3p("V_DOT8_I32_IU4", "sudot8", dot),
	}
}
