package prog

import "strings"

// renamed turns the mnemonics of every generation into the names of our rows.
var renamed = strings.NewReplacer(
	"V_DUAL_", "V_", "V_CMPX_", "V_CMP_", "_CMP_T_", "_CMP_TRU_", "_NC_", "_", "_NUM_", "_", "DX9_ZERO", "LEGACY", "PK_RTZ", "PKRTZ", "PK_NORM", "PKNORM",
	"ADD_CO_CI", "ADDC", "SUB_CO_CI", "SUBB", "SUBREV_CO_CI", "SUBBREV", "ADDC_CO", "ADDC", "SUBB_CO", "SUBB", "SUBBREV_CO", "SUBBREV",
	"S_ADD_CO_CI", "S_ADDC", "S_SUB_CO_CI", "S_SUBB", "S_ADD_CO", "S_ADD", "S_SUB_CO", "S_SUB", "S_ADDK_CO", "S_ADDK", "V_MAD_CO_", "V_MAD_",
	"AND_NOT0", "ANDN1", "AND_NOT1", "ANDN2", "OR_NOT0", "ORN1", "OR_NOT1", "ORN2",
	"V_CLZ_I32_U32", "V_FFBH_U32", "V_CTZ_I32_B32", "V_FFBL_B32", "V_CLS_I32", "V_FFBH_I32",
	"S_CLZ_I32_U", "S_FLBIT_I32_B", "S_CTZ", "S_FF1", "S_CLS", "S_FLBIT",
	"CVT_FLOOR", "CVT_FLR", "CVT_NEAREST", "CVT_RPI", "DOT2ACC", "DOT2C",
	"V_ACCVGPR_READ", "V_MOV", "V_ACCVGPR_WRITE", "V_MOV", "V_ACCVGPR_MOV", "V_MOV",
	"MOVRELSD_B", "MOV_B", "MOVRELS_", "MOV_", "MOVRELD_", "MOV_",
)

// OpOfMnemonic returns the row of an ALU mnemonic that has no suffix for its encoding.
func OpOfMnemonic(mnemonic string) (Op, bool) {
	name := renamed.Replace(strings.ToUpper(mnemonic))
	// gfx9 gave the plain names to 16-bit opcodes with op_sel, and calls the older ones legacy.
	candidates := []string{name + "_gfx9", name}
	if strings.HasSuffix(name, "16") {
		candidates = append(candidates, strings.Replace(name, "_LEGACY", "", 1))
	}
	for _, candidate := range candidates {
		if op, ok := LookupAny(candidate); ok && (op.Info().Unit == SALU || op.Info().Unit == VALU || op.Info().Unit == Packed) {
			return op, true
		}
	}
	return 0, false
}
