package prog

import (
	"slices"
	"strings"
)

func scalarRows() []Info { return slices.Concat(scalarALURows(), execRows()) }

// execRows are the opcodes that combine a source with EXEC. The 32-bit ones act on its low half.
func execRows() []Info {
	const traits = WritesSCC | WritesExec
	var rows []Info
	for _, size := range []struct {
		bits string
		cpus CPU
	}{{"32", gfx10On}, {"64", AllCPUs}} {
		signature := "b" + size.bits + " = b" + size.bits
		for logic := range strings.FieldsSeq("and or xor nand nor xnor andn1 andn2 orn1 orn2") {
			name := "S_" + strings.ToUpper(logic)
			rows = append(rows, salu(name+"_SAVEEXEC_B"+size.bits, logic+"_saveexec", signature, traits, size.cpus))
			if strings.HasPrefix(logic, "andn") {
				rows = append(rows, salu(name+"_WREXEC_B"+size.bits, logic+"_wrexec", signature, traits, size.cpus))
			}
		}
	}
	return rows
}

func scalarALURows() []Info {
	return []Info{
		salu("S_MOV_B32", "mov", "b32 = b32"),
		salu("S_MOV_B64", "mov", "b64 = b64", Hardware),
		salu("S_MOV_B64_IMM_PSEUDO", "mov", "b64 = b64:k", since(13)),
		salu("S_MOVK_I32", "movk", "i32 = i16:k"),
		salu("S_CMOV_B32", "cmov", "b32 = b32", ReadsSCC|ReadsDst),
		salu("S_CMOV_B64", "cmov", "b64 = b64", ReadsSCC|ReadsDst),
		salu("S_CMOVK_I32", "cmov", "i32 = i16:k", ReadsSCC|ReadsDst),
		salu("S_CSELECT_B32", "cselect", "b32 = b32, b32", ReadsSCC),
		salu("S_CSELECT_B64", "cselect", "b64 = b64, b64", ReadsSCC),

		salu("S_ADD_U32", "add", "u32 = u32, u32", WritesSCC|Commutes, Hardware),
		salu("S_ADD_I32", "add", "i32 = i32, i32", WritesSCC|Commutes, Hardware),
		salu("S_ADDC_U32", "add", "u32 = u32, u32", ReadsSCC|WritesSCC|Commutes),
		salu("S_SUB_U32", "sub", "u32 = u32, u32", WritesSCC),
		salu("S_SUB_I32", "sub", "i32 = i32, i32", WritesSCC, Hardware),
		salu("S_SUBB_U32", "sub", "u32 = u32, u32", ReadsSCC|WritesSCC),
		salu("S_ADDK_I32", "add", "i32 = i32:tied, i16:k", WritesSCC),
		salu("S_MULK_I32", "mul", "i32 = i32:tied, i16:k", upTo(15).gains(ClaimsSCC)),
		salu("S_LSHL1_ADD_U32", "lshl1_add", "u32 = u32, u32", WritesSCC),
		salu("S_LSHL2_ADD_U32", "lshl2_add", "u32 = u32, u32", WritesSCC),
		salu("S_LSHL3_ADD_U32", "lshl3_add", "u32 = u32, u32", WritesSCC),
		salu("S_LSHL4_ADD_U32", "lshl4_add", "u32 = u32, u32", WritesSCC),
		salu("S_MIN_I32", "min", "i32 = i32, i32", WritesSCC|Commutes),
		salu("S_MAX_I32", "max", "i32 = i32, i32", WritesSCC|Commutes, Disputed),
		salu("S_MIN_U32", "min", "u32 = u32, u32", WritesSCC|Commutes),
		salu("S_MAX_U32", "max", "u32 = u32, u32", WritesSCC|Commutes, Disputed),
		salu("S_ABSDIFF_I32", "absdiff", "i32 = i32, i32", WritesSCC),
		salu("S_ABS_I32", "abs", "i32 = i32", WritesSCC),
		salu("S_MUL_I32", "mul", "i32 = i32, i32", Commutes, Hardware),
		salu("S_MUL_HI_U32", "mul_hi", "u32 = u32, u32", Commutes, Hardware),
		salu("S_MUL_HI_I32", "mul_hi", "i32 = i32, i32", Commutes, Hardware),
		salu("S_SEXT_I32_I8", "sext8", "i32 = i32"),
		salu("S_SEXT_I32_I16", "sext16", "i32 = i32"),
		salu("S_PACK_LL_B32_B16", "pack_ll", "b32 = b32, b32", Hardware),
		salu("S_PACK_LH_B32_B16", "pack_lh", "b32 = b32, b32", Hardware),
		salu("S_PACK_HH_B32_B16", "pack_hh", "b32 = b32, b32", Hardware),
		salu("S_PACK_HL_B32_B16", "pack_hl", "b32 = b32, b32", Hardware, gfx11On),
		salu("S_BITREPLICATE_B64_B32", "bitreplicate", "b64 = b32"),

		salu("S_AND_B32", "and", "b32 = b32, b32", WritesSCC|Commutes),
		salu("S_OR_B32", "or", "b32 = b32, b32", WritesSCC|Commutes),
		salu("S_XOR_B32", "xor", "b32 = b32, b32", WritesSCC|Commutes),
		salu("S_NAND_B32", "nand", "b32 = b32, b32", WritesSCC|Commutes),
		salu("S_NOR_B32", "nor", "b32 = b32, b32", WritesSCC|Commutes),
		salu("S_XNOR_B32", "xnor", "b32 = b32, b32", WritesSCC|Commutes),
		salu("S_ANDN2_B32", "andn2", "b32 = b32, b32", WritesSCC),
		salu("S_ORN2_B32", "orn2", "b32 = b32, b32", WritesSCC),
		salu("S_NOT_B32", "not", "b32 = b32", WritesSCC),
		salu("S_LSHL_B32", "shl", "b32 = b32, u32", WritesSCC),
		salu("S_LSHR_B32", "lshr", "b32 = b32, u32", WritesSCC),
		salu("S_ASHR_I32", "ashr", "i32 = i32, u32", WritesSCC),
		salu("S_BFM_B32", "bfm", "b32 = u32, u32"),
		salu("S_BFE_U32", "s_bfe", "u32 = u32, u32", WritesSCC, Disputed),
		salu("S_BFE_I32", "s_bfe", "i32 = i32, u32", WritesSCC, Disputed),
		salu("S_BREV_B32", "reverse", "b32 = b32", Hardware),
		salu("S_BCNT0_I32_B32", "count0", "i32 = b32", WritesSCC),
		salu("S_BCNT1_I32_B32", "count1", "i32 = b32", WritesSCC),
		salu("S_FF0_I32_B32", "find0", "i32 = b32", anyGFX9|anyGFX10),
		salu("S_FF1_I32_B32", "find1", "i32 = b32"),
		salu("S_FLBIT_I32_B32", "leading_zeros", "i32 = b32"),
		salu("S_FLBIT_I32", "leading_signs", "i32 = i32"),
		salu("S_BITSET0_B32", "bitset0", "b32 = u32, b32:tied", Hardware),
		salu("S_BITSET1_B32", "bitset1", "b32 = u32, b32:tied", Hardware),
		salu("S_BITCMP0_B32", "bitcmp0", "= b32, u32", WritesSCC),
		salu("S_BITCMP1_B32", "bitcmp1", "= b32, u32", WritesSCC),
		salu("S_WQM_B32", "wqm", "b32 = b32", WritesSCC, Hardware),
		salu("S_QUADMASK_B32", "quadmask", "b32 = b32", WritesSCC, Hardware),

		salu("S_AND_B64", "and", "b64 = b64, b64", WritesSCC|Commutes, Hardware),
		salu("S_OR_B64", "or", "b64 = b64, b64", WritesSCC|Commutes),
		salu("S_XOR_B64", "xor", "b64 = b64, b64", WritesSCC|Commutes),
		salu("S_NAND_B64", "nand", "b64 = b64, b64", WritesSCC|Commutes),
		salu("S_NOR_B64", "nor", "b64 = b64, b64", WritesSCC|Commutes),
		salu("S_XNOR_B64", "xnor", "b64 = b64, b64", WritesSCC|Commutes),
		salu("S_ANDN2_B64", "andn2", "b64 = b64, b64", WritesSCC),
		salu("S_ORN2_B64", "orn2", "b64 = b64, b64", WritesSCC),
		salu("S_NOT_B64", "not", "b64 = b64", WritesSCC),
		salu("S_LSHL_B64", "shl", "b64 = b64, u32", WritesSCC),
		salu("S_LSHR_B64", "lshr", "b64 = b64, u32", WritesSCC),
		salu("S_ASHR_I64", "ashr", "i64 = i64, u32", WritesSCC),
		salu("S_BFM_B64", "bfm", "b64 = u32, u32"),
		salu("S_BFE_U64", "s_bfe", "u64 = u64, u32", WritesSCC, Disputed),
		salu("S_BFE_I64", "s_bfe", "i64 = i64, u32", WritesSCC, Disputed),
		salu("S_BREV_B64", "reverse", "b64 = b64"),
		salu("S_BCNT0_I32_B64", "count0", "i32 = b64", WritesSCC),
		salu("S_BCNT1_I32_B64", "count1", "i32 = b64", WritesSCC),
		salu("S_FF0_I32_B64", "find0", "i32 = b64", anyGFX9|anyGFX10),
		salu("S_FF1_I32_B64", "find1", "i32 = b64"),
		salu("S_FLBIT_I32_B64", "leading_zeros", "i32 = b64"),
		salu("S_FLBIT_I32_I64", "leading_signs", "i32 = i64"),
		salu("S_BITSET0_B64", "bitset0", "b64 = u32, b64:tied"),
		salu("S_BITSET1_B64", "bitset1", "b64 = u32, b64:tied"),
		salu("S_BITCMP0_B64", "bitcmp0", "= b64, u32", WritesSCC),
		salu("S_BITCMP1_B64", "bitcmp1", "= b64, u32", WritesSCC),
		salu("S_WQM_B64", "wqm", "b64 = b64", WritesSCC),
		salu("S_QUADMASK_B64", "quadmask", "b64 = b64", WritesSCC),
	}
}
