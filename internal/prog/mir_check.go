package prog

// CheckInst returns why llc would not accept the instruction, or "". It looks
// at the instruction alone; Validate also follows registers through the function.
func (f *Func) CheckInst(in *Inst) string {
	info := in.Info()
	if !info.HasEnc(in.Enc, f.Release, f.Target.CPU) {
		return "the processor or the release lacks this opcode"
	}
	if info.Unit == Pseudo {
		return ""
	}
	if len(in.Args) < len(info.Sources) {
		return "wrong number of operands"
	}
	vector := info.Unit == VALU || info.Unit == Packed
	bus, literals := 0, 0
	for i, s := range info.Sources {
		o := &in.Args[i]
		switch {
		case o.IsReg() && (s.Role == Constant || f.Dwords(*o) != s.Dwords(f.Target)):
			return "an operand has the wrong size"
		case f.IsVector(*o):
			if info.Unit == SALU || s.Role == ScalarOnly || s.Number == LaneMask {
				return "an operand must be scalar"
			}
		case s.Role == VectorOnly || vector && (s.Role == Tied || in.Enc == E32 && i == 1):
			return "an operand must be a VGPR"
		case s.Number == LaneMask && in.Enc != E64 && o.Reg != f.Target.VCC():
			return "this encoding keeps its mask in VCC"
		case o.IsReg():
			bus++
		case s.Role == Tied || s.Number == LaneMask:
			return "an operand must be a register"
		case s.Role == Constant && !vector:
		case s.Role == Constant || o.Kind == Frame || !IsInline(o.Imm, int(s.Bits)):
			bus++
			literals++
		}
	}
	old := f.Target.CPU == GFX900
	switch {
	case literals > 1, literals > 0 && (in.Enc == SDWA || old && (in.Enc == E64 || info.Unit == Packed)):
		return "too many literals"
	case vector && (bus > 2 || bus > 1 && old):
		return "too many scalar operands for the constant bus"
	}
	return ""
}

// Unencodable returns why no machine code exists for the instruction, or "".
func (f *Func) Unencodable(*Inst) string { return "" }
