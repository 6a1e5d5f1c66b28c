package prog

import "cmp"

// CheckInst returns why the instruction must not be generated or made by a
// fold, or "": llc's verifier would reject it, or it is Unencodable. It looks at
// the instruction alone; Validate also follows registers through the function.
func (f *Func) CheckInst(in *Inst) string {
	if reason := f.verify(in); reason != "" {
		return reason
	}
	if in.copiesFrame() {
		return notRegister
	}
	return f.unencodableOperands(in)
}

// copiesFrame reports whether the instruction is a COPY of a frame index. That
// is malformed, but recent releases make it and their verifier lets it pass.
func (in *Inst) copiesFrame() bool {
	return len(in.Args) == 1 && in.Args[0].Kind == Frame && in.Info().Meaning == "copy"
}

const (
	lacksOpcode = "the processor or the release lacks this opcode"
	wrongCount  = "wrong number of operands"
	wrongSize   = "a register has the wrong size"
	wrongClass  = "a register's class is not allowed there"
	notVector   = "an operand must be a VGPR"
	notScalar   = "an operand must not be a VGPR"
	notRegister = "an operand must be a register"
)

// verify stands in for the part of llc's verifier that looks at one instruction.
func (f *Func) verify(in *Inst) string {
	info := in.Info()
	if info.Lang() != MIR || !info.HasEnc(in.Enc, f.Release, f.Target.CPU) {
		return lacksOpcode
	}
	if reason := f.checkShape(in, info); reason != "" {
		return reason
	}
	if reason := in.CheckModifiers(f.Release, f.Target.CPU); reason != "" {
		return reason
	}
	if info.Unit == Pseudo {
		return f.checkPseudo(in, info)
	}
	for i, slot := range info.Results {
		if reason := f.checkResult(in, info, slot, &in.Defs[i]); reason != "" {
			return reason
		}
	}
	for i := range info.Sources {
		if reason := f.checkSource(in, info, i); reason != "" {
			return reason
		}
	}
	return cmp.Or(f.checkTies(in, info), f.checkLow128(in, info), f.checkScalarReads(in, info))
}

// checkShape makes sure that the operands exist, so that later checks can index freely.
func (f *Func) checkShape(in *Inst, info *Info) string {
	want := len(info.Sources)
	if in.DstUnused == Preserve {
		want++
	}
	if !info.Is(Variadic) && len(in.Args) != want {
		return wrongCount
	}
	for i := range in.Defs {
		switch d := &in.Defs[i]; {
		case d.IsReg() != (i < len(info.Results)):
			return "wrong number of results"
		case d.IsReg():
			if reason := f.checkOperand(d); reason != "" {
				return reason
			}
		}
	}
	for _, list := range [...][]Operand{in.Args, in.Extra} {
		for i := range list {
			if reason := f.checkOperand(&list[i]); reason != "" {
				return reason
			}
			if list[i].Reg == Null64() {
				return wrongClass
			}
		}
	}
	return ""
}

// checkOperand checks that an operand names something that exists.
func (f *Func) checkOperand(o *Operand) string {
	switch o.Kind {
	case Virtual:
		if uint(o.ID) >= uint(len(f.Values)) || f.Values[o.ID].Class == 0 {
			return "a virtual register has no class"
		}
		class := f.Values[o.ID].Class
		if o.Sub.Count != 0 && !isPart(o.Sub, class.Dwords(), class.IsVector()) {
			return "the register has no such subregister"
		}
		return ""
	case Physical:
		if !o.Reg.exists(f.Target.CPU) || o.Reg == Null64() && f.Release < 15 {
			return "no such register, or a misaligned tuple"
		}
	case Frame:
		if uint(o.ID) >= uint(len(f.Stack)) {
			return "no such stack object"
		}
	case Imm:
	default:
		return "an operand is missing"
	}
	if o.Sub.Count != 0 {
		return "only a virtual register can have a subregister index"
	}
	return ""
}

// isPart reports whether sub is a proper, aligned part of a tuple.
func isPart(sub SubReg, dwords int, vector bool) bool {
	return sub.Count != 0 && int(sub.Count) < dwords && int(sub.First)+int(sub.Count) <= dwords &&
		(vector || aligned(int(sub.First), sub.Count))
}

// aligned reports whether a tuple of SGPRs may start there.
func aligned(first int, count uint8) bool {
	return count == 1 || first%4 == 0 || count == 2 && first%2 == 0
}

func (r Reg) exists(cpu CPU) bool {
	switch {
	case r.Count == 0 || r.Count > 6 && r.Count&(r.Count-1) != 0:
		return false
	case r.IsVector():
		return r.End() <= Units
	case r.First < SGPRs:
		return r.End() <= SGPRs && aligned(int(r.First), r.Count)
	}
	if r.First == UnitNull || r == Null64() {
		return cpu.Has(WideOperands) && (r.Count == 1 || r == Null64())
	}
	return r.specialName() != ""
}

func (f *Func) checkPseudo(in *Inst, info *Info) string {
	if in.copiesFrame() && f.Dwords(in.Defs[0]) == 1 {
		return ""
	}
	for i := range in.Args {
		if !in.Args[i].IsReg() {
			return notRegister
		}
	}
	if len(info.Results) == 0 || len(in.Args) == 0 && !info.Is(Variadic) {
		return ""
	}
	size, vector := f.Dwords(in.Defs[0]), f.IsVector(in.Defs[0])
	if len(in.Args) == 0 {
		return wrongCount
	}
	var filled uint64
	for i := range in.Args {
		o := &in.Args[i]
		switch placed := info.Is(Variadic) || i == 1; {
		case o.Reg == SCC() || in.Defs[0].Reg == SCC():
			return "SCC cannot be copied"
		case f.IsVector(*o) && !vector:
			return "a VGPR cannot be copied to a scalar register"
		case !placed && f.Dwords(*o) != size, placed && f.Dwords(*o) != int(o.Place.Count):
			return wrongSize
		case !placed:
		case in.Defs[0].Kind != Virtual || in.Defs[0].Sub.Count != 0:
			return "a tuple is built in a whole virtual register"
		case !isPart(o.Place, size, vector) || filled&o.Place.mask() != 0:
			return "the parts of a tuple overlap or lie outside it"
		default:
			filled |= o.Place.mask()
		}
	}
	return ""
}

func (s SubReg) mask() uint64 { return (1<<s.Count - 1) << s.First }

func (f *Func) checkResult(in *Inst, info *Info, slot Slot, d *Operand) string {
	if slot.Number == LaneMask {
		return f.checkMask(d, in.Enc == E32 || in.Enc == SDWA && !info.IsCompare(), false)
	}
	switch scalar := info.Unit == SALU || slot.Role == ScalarOnly; {
	case f.Dwords(*d) != slot.Dwords(f.Target):
		return wrongSize
	case scalar && f.IsVector(*d):
		return notScalar
	case !scalar && !f.IsVector(*d):
		return notVector
	case d.Reg == SCC(), scalar && info.Unit == VALU && f.Release >= 21 && f.mayBe(d)&mayBeM0 != 0:
		return wrongClass
	}
	return ""
}

func (f *Func) checkMask(o *Operand, inVCC, source bool) string {
	switch {
	case inVCC:
		if o.Kind != Physical || o.Reg != f.Target.VCC() {
			return "this encoding keeps its mask in VCC"
		}
	case !o.IsReg():
		return notRegister
	case f.IsVector(*o):
		return notScalar
	case f.Dwords(*o) != f.Target.MaskDwords():
		return wrongSize
	case o.Reg == SCC(), f.mayBe(o)&f.maskExcludes(source) != 0:
		return wrongClass
	}
	return ""
}

func (f *Func) maskExcludes(source bool) specials {
	switch {
	case !source:
		return 0
	case f.Release >= 22:
		return mayBeExec
	}
	return mayBeExec | mayBeM0
}

func (f *Func) checkSource(in *Inst, info *Info, i int) string {
	slot, o := info.Sources[i], &in.Args[i]
	if slot.Number == LaneMask {
		return f.checkMask(o, in.Enc != E64, true)
	}
	if slot.Role == Constant {
		return checkConstant(info, slot, o)
	}
	needsVGPR := slot.Role == VectorOnly || info.Unit != SALU && slot.Role == Tied || in.Enc == E32 && i == 1
	switch {
	case o.Kind == Frame && info.Unit == Memory && slot.Role == VectorOnly && info.Sources[i+1].Bits == 128: // vaddr
	case o.Kind == Frame && in.Enc == E32 && slot.Role == Any:
	case needsVGPR && !f.IsVector(*o):
		return notVector
	case !o.IsReg():
		return f.checkImmediate(in, info, i)
	case f.Dwords(*o) != slot.Dwords(f.Target):
		return wrongSize
	case (info.Unit == SALU || slot.Role == ScalarOnly) && f.IsVector(*o):
		return notScalar
	case o.Reg == SCC():
		return wrongClass
	}
	return ""
}

func checkConstant(info *Info, slot Slot, o *Operand) string {
	k := int64(o.Imm)
	switch {
	case o.Kind != Imm:
		return "an operand must be an immediate"
	case info.Unit == VALU || slot.Bits == 64:
	case slot.Number == Signed && k != int64(int16(k)), slot.Number != Signed && o.Imm>>slot.Bits != 0:
		return "an immediate does not fit its field"
	}
	return ""
}

// checkImmediate checks an immediate or a frame index that stands for a register.
func (f *Func) checkImmediate(in *Inst, info *Info, i int) string {
	slot := info.Sources[i]
	if in.Enc == SDWA || slot.Role == Tied || slot.Bits > 64 || info.Unit == SALU && slot.Role == ScalarOnly {
		return notRegister
	}
	mix := info.Unit == Packed && !slot.Packed
	inlineOnly := slot.Role == ScalarOnly || mix || f.Release < 14 && info.hasLiteral()
	if inlineOnly && !f.isInline(in, info, i) {
		return "an operand must be a register or an inline constant"
	}
	return ""
}

// hasLiteral reports whether a VALU opcode always carries a literal, as madak does.
func (info *Info) hasLiteral() bool {
	return info.Unit == VALU && len(info.Sources) == 3 && (info.Sources[1].Role == Constant || info.Sources[2].Role == Constant)
}

func (f *Func) checkTies(in *Inst, info *Info) string {
	for i := range in.Args {
		o, d := &in.Args[i], &in.Defs[0]
		switch {
		case len(info.Results) == 2 && info.Results[1].Number != LaneMask: // swap
			d = &in.Defs[1-i]
		case i == len(info.Sources): // the old value under Preserve
			if !f.IsVector(*o) || f.Dwords(*o) != 1 {
				return notVector
			}
		case info.Sources[i].Role != Tied:
			continue
		}
		if o.Kind == Physical && o.Reg != d.Reg && (d.Kind == Physical || i == len(info.Sources)) {
			return "tied registers must be the same"
		}
	}
	return ""
}

// checkLow128 checks gfx11's short 16-bit forms. No virtual VGPR has their class.
func (f *Func) checkLow128(in *Inst, info *Info) string {
	if !f.Target.Has(True16) || in.Enc == E64 || len(info.variants) == 0 {
		return ""
	}
	if _, _, fields := info.Spell(f.Release, f.Target.CPU); fields&Low128 == 0 {
		return ""
	}
	high := func(o *Operand) bool { return f.IsVector(*o) && (o.Kind == Virtual || o.Reg.First >= UnitVGPR+128) }
	bad := info.Results[0].Bits == 16 && high(&in.Defs[0])
	for i, slot := range info.Sources {
		bad = bad || (slot.Bits == 16 || i == 1) && high(&in.Args[i])
	}
	if bad {
		return "this 16-bit form needs one of the first 128 physical VGPRs"
	}
	return ""
}
