package prog

import "slices"

func mirRows() []Info {
	rows := slices.Concat(pseudoRows(), scalarRows(), integerRows(), floatRows(), packedRows(), compareRows(), memoryRows(),
		cdnaRows(), scalarFloatRows(), gfx12Rows(), accessRows(), branchRows())
	return append(rows, halfRows(rows)...)
}

func pseudo(name, meaning, signature string, facts ...fact) Info {
	row := newRow(Pseudo, name, meaning, signature)
	return row.with(facts)
}

func salu(name, meaning, signature string, facts ...fact) Info {
	row := newRow(SALU, name, meaning, signature)
	return row.with(facts)
}

// vectorRow starts a row that reads MODE if any operand is a float.
func vectorRow(unit Unit, name, meaning, signature string) Info {
	row := newRow(unit, name, meaning, signature)
	if slices.ContainsFunc(row.Sources, Slot.IsFloat) || slices.ContainsFunc(row.Results, Slot.IsFloat) {
		row.fields = ModeUse
	}
	return row
}

// vop3 is a VALU opcode that has only the e64 form. Float sources bring
// modifiers and clamp with them, and a float result omod.
func vop3(name, meaning, signature string, facts ...fact) Info {
	row := vectorRow(VALU, name, meaning, signature)
	row.Encs = E64
	if slices.ContainsFunc(row.Sources, Slot.IsFloat) {
		row.Traits |= HasMods | HasClamp
	}
	if slices.ContainsFunc(row.Results, Slot.IsFloat) {
		row.Traits |= HasClamp | HasOmod
	}
	return row.with(facts)
}

// vop is a VOP1, VOP2 or VOPC opcode: it has an e32 form too and, unless an
// operand has 64 bits, an SDWA form.
func vop(name, meaning, signature string, facts ...fact) Info {
	row := vop3(name, meaning, signature, E32|E64|SDWA)
	if slices.ContainsFunc(slices.Concat(row.Results, row.Sources), func(s Slot) bool { return s.Bits == 64 }) {
		row.Encs &^= SDWA
	}
	return row.with(facts)
}

// fixed is a VALU opcode with one form and no modifiers.
func fixed(name, meaning, signature string, facts ...fact) Info {
	row := vectorRow(VALU, name, meaning, signature)
	return row.with(facts)
}

func vop3p(name, meaning, signature string, facts ...fact) Info {
	row := vectorRow(Packed, name, meaning, signature)
	row.Traits = HasMods | HasClamp | HasOpSel
	return row.with(facts)
}

func memory(name, meaning, signature string, facts ...fact) Info {
	row := newRow(Memory, name, meaning, signature)
	return row.with(facts)
}

// The operands of these rows have any size. An observer's Args are its implicit
// operands; its own immediate is in Index.
func pseudoRows() []Info {
	return []Info{
		pseudo("COPY", "copy", "b = b"),
		pseudo("REG_SEQUENCE", "reg_sequence", "b =", Variadic),
		pseudo("INSERT_SUBREG", "insert_subreg", "b = b, b"),
		pseudo("IMPLICIT_DEF", "implicit_def", "b ="),
		pseudo("S_ENDPGM", "observe", "=", Observes|Variadic),
		pseudo("S_NOP", "observe", "=", Observes|Variadic),
		pseudo("SI_RETURN", "observe", "=", Observes|Variadic),
		pseudo("SI_RETURN_TO_EPILOG", "observe", "=", Observes|Variadic),
		pseudo("S_SETPC_B64_return", "observe", "=", Observes|Variadic), // Args[0] is the return address
	}
}

// A buffer access takes [data,] vaddr, descriptor, soffset and offset; its cache
// bits are 0. An export takes target, four sources, vm, compr and the enable mask.
func memoryRows() []Info {
	const export = "= u8:k, b32:v, b32:v, b32:v, b32:v, u1:k, u1:k, u4:k"
	bufferScratch := AllCPUs &^ having(FlatScratch)
	return []Info{
		memory("BUFFER_LOAD_DWORD_OFFEN", "scratch_load", "b32:v = u32:v, b128:s, u32:s, u12:k", Observes, bufferScratch),
		memory("BUFFER_STORE_DWORD_OFFEN", "scratch_store", "= b32:v, u32:v, b128:s, u32:s, u12:k", Observes, bufferScratch),
		memory("EXP", "export", export, Observes, hasExports),
		memory("EXP_DONE", "export_done", export, Observes, hasExports),
		memory("DS_BPERMUTE_B32", "bpermute", "b32:v = u32:v, b32:v, u16:k", CrossLane, Disputed),
	}
}
