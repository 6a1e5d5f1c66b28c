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

// IsCompare reports whether a VALU opcode writes nothing but a lane mask or EXEC.
func (info *Info) IsCompare() bool {
	return info.Unit == VALU && (len(info.Results) == 0 || info.Results[0].Number == LaneMask)
}

// Form returns the modifiers of that encoding. It leaves out those that have an
// operand but no defined meaning, such as neg on an integer.
func (info *Info) Form(enc Enc, release int, cpu CPU) Form {
	switch {
	case info.Unit == Packed:
		return info.packedForm()
	case enc == E64:
		return info.e64Form(release, cpu)
	case enc == SDWA:
		return info.sdwaForm(release, cpu)
	}
	return Form{}
}

// Form returns the modifiers that the instruction can carry.
func (in *Inst) Form(release int, cpu CPU) Form {
	info := in.Info()
	form := info.Form(in.Enc, release, cpu)
	if !in.DPP.On {
		return form
	}
	_, _, fields := info.Spell(release, cpu)
	for i, s := range info.Sources {
		switch {
		case info.selects() && (fields&SDWAFloatMods == 0 || s.Number == LaneMask):
			form.Mods[i] = 0
		case in.Enc == E32 && (s.IsFloat() && s.Role != Tied || info.selects()):
			form.Mods[i] = Neg | Abs
		}
	}
	return form
}

// Exists reports whether the release has this form of the opcode for the processor.
func (in *Inst) Exists(release int, cpu CPU) bool {
	if in.DPP.On {
		return in.Info().HasDPP(in.Enc, release, cpu)
	}
	return in.Info().HasEnc(in.Enc, release, cpu)
}

func (info *Info) packedForm() Form {
	form := Form{Clamp: info.Meaning != "pack_dwords"}
	for i, s := range info.Sources {
		switch {
		case s.Role == Tied:
		case s.IsFloat():
			form.Mods[i] = Neg | NegHi | OpSel | OpSelHi
		default:
			form.Mods[i] = OpSel | OpSelHi
		}
	}
	return form
}

func (info *Info) e64Form(release int, cpu CPU) Form {
	_, _, fields := info.Spell(release, cpu)
	form := Form{Clamp: info.Is(HasClamp), Omod: fields&OmodField != 0}
	form.DstHigh = info.Is(HasOpSel) && info.Results[0].Bits == 16
	for i, s := range info.Sources {
		if s.IsFloat() || info.selects() && s.Number != LaneMask {
			form.Mods[i] = Neg | Abs
		}
		if info.Is(HasOpSel) {
			form.Mods[i] |= OpSel
		}
	}
	return form
}

// selects reports whether the opcode is cndmask, whose untyped sources take float modifiers.
func (info *Info) selects() bool { return info.Is(HasMods) && info.Sources[0].Number == Raw }

func (info *Info) sdwaForm(release int, cpu CPU) Form {
	_, _, fields := info.Spell(release, cpu)
	var form Form
	if !info.IsCompare() {
		form.Clamp, form.DstSel = true, true
		form.Omod = info.Results[0].IsFloat() || info.Results[0].Number == Raw && info.Is(HasOmod)
	}
	for i, s := range info.Sources {
		switch {
		case s.Number == LaneMask:
		case s.IsFloat() || fields&SDWAFloatMods != 0:
			form.Mods[i], form.Sel[i] = Neg|Abs, true
		default:
			form.Mods[i], form.Sel[i] = Sext, true
		}
	}
	return form
}

// CheckModifiers returns why the form cannot carry the instruction's modifiers, or "".
func (in *Inst) CheckModifiers(release int, cpu CPU) string {
	plain := !in.Has(Clamp) && in.Omod == NoOmod && in.DstSel == Dword && in.DstUnused == Pad
	for i := range in.Args {
		plain = plain && in.Args[i].Mods == 0 && in.Args[i].Sel == Dword
	}
	if plain {
		return ""
	}
	form := in.Form(release, cpu)
	switch {
	case in.Has(Clamp) && !form.Clamp:
		return "this form has no clamp"
	case in.Omod > Div2 || in.Omod != NoOmod && !form.Omod:
		return "this form has no such output modifier"
	case in.DstSel > Word1 || in.DstSel != Dword && !form.DstSel && (in.DstSel != Word1 || !form.DstHigh),
		in.DstUnused > Preserve || in.DstUnused != Pad && !form.DstSel:
		return "this form has no such destination selection"
	}
	for i := range in.Args {
		o, at := &in.Args[i], min(i, len(form.Mods)-1)
		if o.Mods&^form.Mods[at] != 0 {
			return "a source has a modifier that means nothing there"
		}
		if o.Sel > Word1 || o.Sel != Dword && !form.Sel[at] {
			return "this form has no such source selection"
		}
	}
	return ""
}
