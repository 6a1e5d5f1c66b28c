package prog

import "slices"

// RealHalves is the feature under which 16-bit values take halves of registers.
const RealHalves = "+real-true16"

// halvesSince is the first release in which all 16-bit opcodes have their form on halves.
const halvesSince = 21

// Halfword is a 16-bit part of a dword. The zero value is all of it.
type Halfword uint8

// The halves.
const (
	LowHalf Halfword = 1 + iota
	HighHalf
)

func (h Halfword) String() string { return [...]string{"", "lo16", "hi16"}[h] }

// IsHalf reports whether a MIR operand is a register of 16 bits.
func (f *Func) IsHalf(o Operand) bool {
	return o.Sub.Half != 0 || o.Kind == Virtual && f.Values[o.ID].Class.IsHalf()
}

// TakesHalf reports whether a VGPR in one of the opcode's slots is a half.
func (info *Info) TakesHalf(s Slot) bool { return info.Is(OnHalves) && s.Bits == 16 }

// IsFake16 reports whether the opcode is the form on whole registers of one that has a form on halves too.
func (info *Info) IsFake16(release int, cpu CPU) bool {
	_, tag, _ := info.Spell(release, cpu)
	return tag == "_fake16"
}

// halfRows returns the twins of the rows that gfx11 has on whole registers as well.
func halfRows(whole []Info) []Info {
	rows := []Info{
		vop("V_MOV_B16", "mov", "b16 = b16"),
		vop("V_NOT_B16", "not", "b16 = b16"),
		vop3("V_AND_B16", "and", "b16 = b16, b16", Commutes),
		vop3("V_OR_B16", "or", "b16 = b16, b16", Commutes),
		vop3("V_XOR_B16", "xor", "b16 = b16, b16", Commutes),
		vop3("V_CNDMASK_B16", "cndmask", "b16 = b16, b16, mask", HasMods),
		fixed("V_SWAP_B16", "swap", "b16, b16 = b16:v, b16:v"),
	}
	is16 := func(s Slot) bool { return s.Bits == 16 }
	for _, row := range whole {
		if row.CPUs&gfx11On != 0 && row.IsFake16(NewestRelease, GFX1100) && slices.ContainsFunc(slices.Concat(row.Results, row.Sources), is16) {
			rows = append(rows, row)
		}
	}
	for i := range rows {
		rows[i] = onHalves(rows[i])
	}
	return rows
}

func onHalves(row Info) Info {
	name, _, fields := row.Spell(NewestRelease, GFX1100)
	if !row.HasEnc(E32, NewestRelease, GFX1100) {
		row.Encs &^= E32
	}
	if row.Meaning == MeansClass {
		row.Sources = parseSlots("f16, b16")
	}
	if row.Name = name; row.Meaning != MeansSwap {
		row.Name = Tagged(name, "_t16")
	}
	// The register says which half is meant, so op_sel is only written.
	row.Spelling = Spelling{fields: fields&^BareSource1 | ModsField | OpSelField | Low128}
	row.Traits, row.Encs, row.CPUs, row.Since = row.Traits&^HasOpSel|OnHalves|NoDPP, row.Encs&^SDWA, gfx11On, halvesSince
	return row
}
