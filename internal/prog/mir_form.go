package prog

// Form says which modifiers one encoding of an opcode can carry.
type Form struct {
	Clamp, Omod bool
	// DstHigh: op_sel can send the result to the high half (Inst.DstSel == Word1).
	DstHigh bool
	// DstSel: the form has SDWA's dst_sel and dst_unused.
	DstSel bool
	// Mods are the modifiers that each source can have.
	Mods [4]Mods
	// Sel says which sources have an SDWA selection.
	Sel [4]bool
}

// HasEnc reports whether the release has that encoding of the opcode for the
// processor. enc is 0 for opcodes that have one form.
func (info *Info) HasEnc(enc Enc, release int, cpu CPU) bool {
	if !info.In(release, cpu) || release < cpu.Since() {
		return false
	}
	if enc == 0 {
		return info.Encs == 0
	}
	return info.Encs&enc != 0 && (enc != SDWA || cpu != GFX1100)
}

// Form returns the modifiers of that encoding.
func (info *Info) Form(enc Enc, _ int, cpu CPU) Form {
	var form Form
	compare := len(info.Results) == 0 || info.Results[0].Number == LaneMask
	switch {
	case info.Unit == Packed:
		form.Clamp = true
	case enc == E64:
		form.Clamp, form.Omod, form.DstHigh = info.Is(HasClamp), info.Is(HasOmod), info.Is(HasOpSel)
	case enc == SDWA:
		form.Clamp, form.DstSel = !compare, !compare
		form.Omod = !compare && cpu != 0 && info.Results[0].IsFloat()
	default:
		return form
	}
	for i, s := range info.Sources {
		switch {
		case s.Number == LaneMask || i > 2:
		case info.Unit == Packed && s.IsFloat():
			form.Mods[i] = Neg | NegHi | OpSel | OpSelHi
		case info.Unit == Packed:
			form.Mods[i] = OpSel | OpSelHi
		case s.IsFloat():
			form.Mods[i] = Neg | Abs
		case enc == SDWA:
			form.Mods[i] = Sext
		}
		form.Sel[i] = enc == SDWA && s.Number != LaneMask
		if enc == E64 && info.Is(HasOpSel) {
			form.Mods[i] |= OpSel
		}
	}
	return form
}
