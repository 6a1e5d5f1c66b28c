package prog

import "strings"

// The conditions of float compares, in the order of Pred's numbers from 1 on.
const floatConditions = "EQ GT GE LT LE LG O U NLG NLE NLT NGE NGT NEQ"

func integerPred(condition, typ string) Pred {
	pred := map[string]Pred{"EQ": EQ, "NE": NE, "LG": NE, "GT": UGT, "GE": UGE, "LT": ULT, "LE": ULE}[condition]
	if typ[0] == 'i' && pred >= UGT {
		pred += SGT - UGT
	}
	return pred
}

func compareRows() []Info {
	var rows []Info
	for typ := range strings.FieldsSeq("i32 u32") {
		for condition := range strings.FieldsSeq("EQ LG GT GE LT LE") {
			suffix, pred := condition+"_"+strings.ToUpper(typ), integerPred(condition, typ)
			rows = append(rows,
				salu("S_CMP_"+suffix, "cmp", "= "+typ+", "+typ, WritesSCC, pred),
				salu("S_CMPK_"+suffix, "cmp", "= "+typ+":s, "+typ[:1]+"16:k", WritesSCC, pred, AllCPUs&^gfx12On))
		}
	}
	rows = append(rows,
		salu("S_CMP_EQ_U64", "cmp", "= u64, u64", WritesSCC, EQ),
		salu("S_CMP_LG_U64", "cmp", "= u64, u64", WritesSCC, NE))
	for typ := range strings.FieldsSeq("i16 u16 i32 u32 i64 u64") {
		for condition := range strings.FieldsSeq("EQ NE GT GE LT LE") {
			rows = append(rows, vectorCompares(condition, typ, integerPred(condition, typ))...)
		}
	}
	for typ := range strings.FieldsSeq("f16 f32 f64") {
		for i, condition := range strings.Fields(floatConditions) {
			rows = append(rows, vectorCompares(condition, typ, Pred(i+1))...)
		}
	}
	class := []fact{without(HasClamp), noField(ModeUse), BareSource1 | SDWAClaimsVCC, Hardware}
	masking := []fact{without(HasClamp), noField(ModeUse), BareSource1, WritesExec, E32 | E64, gfx10On, from(20).loses(BareSource1)}
	return append(rows,
		vop("V_CMP_CLASS_F16", "class", "mask = f16, b32", append(class, t16(20), on(gfx11On).from(20).loses(BareSource1))...),
		vop("V_CMP_CLASS_F32", "class", "mask = f32, b32", class...),
		vop("V_CMP_CLASS_F64", "class", "mask = f64, b32", class...),
		vop("V_CMPX_CLASS_F16_nosdst", "class", "= f16, b32", append(masking, t16(20))...),
		vop("V_CMPX_CLASS_F32_nosdst", "class", "= f32, b32", masking...),
		vop("V_CMPX_CLASS_F64_nosdst", "class", "= f64, b32", masking...))
}

// vectorCompares returns V_CMP, and the V_CMPX that writes only EXEC. gfx9's writes a mask too, and has rows for 32-bit types.
func vectorCompares(condition, typ string, pred Pred) []Info {
	suffix, sources := condition+"_"+strings.ToUpper(typ), "= "+typ+", "+typ
	claim := upTo(11).gains(SDWAClaimsVCC)
	if strings.HasSuffix(typ, "16") {
		return []Info{
			vop("V_CMP_"+suffix, "cmp", "mask "+sources, pred, claim, t16(20)),
			vop("V_CMPX_"+suffix+"_nosdst", "cmp", sources, pred, WritesExec, gfx10On, E32|E64, t16(20)),
		}
	}
	rows := []Info{
		vop("V_CMP_"+suffix, "cmp", "mask "+sources, pred, claim),
		vop("V_CMPX_"+suffix+"_nosdst", "cmp", sources, pred, WritesExec, gfx10On),
	}
	if strings.HasSuffix(typ, "32") {
		rows = append(rows, vop("V_CMPX_"+suffix, "cmp", "mask "+sources, pred, WritesExec, claim, anyGFX9))
	}
	return rows
}
