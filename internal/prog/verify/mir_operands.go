package verify

import (
	"cmp"

	"github.com/difftest/difftest/internal/prog"
)

// CheckInst returns why the instruction must not be generated or made by a
// fold, or "": llc's verifier would reject it, or it is Unencodable. It looks at
// the instruction alone; Validate also follows registers through the function.
func CheckInst(f *prog.Func, in *prog.Inst) string {
	if reason := verify(f, in); reason != "" {
		return reason
	}
	if copiesFrame(in) {
		return notRegister
	}
	return unencodableOperands(f, in)
}

// copiesFrame reports whether the instruction is a COPY of a frame index. That
// is malformed, but recent releases make it and their verifier lets it pass.
func copiesFrame(in *prog.Inst) bool {
	return len(in.Args) == 1 && in.Args[0].Kind == prog.Frame && in.Info().Meaning == prog.MeansCopy
}

const (
	lacksOpcode = "the processor or the release lacks this opcode"
	wrongCount  = "wrong number of operands"
	wrongSize   = "a register has the wrong size"
	wrongClass  = "a register's class is not allowed there"
	notVector   = "an operand must be a VGPR"
	notScalar   = "an operand must not be a VGPR"
	noSuchHalf  = "the register has no such half"
	notRegister = "an operand must be a register"
)

// verify stands in for the part of llc's verifier that looks at one instruction.
func verify(f *prog.Func, in *prog.Inst) string {
	info := in.Info()
	if info.Lang() != prog.MIR || !in.Exists(f.Release, f.Target.CPU) {
		return lacksOpcode
	}
	if reason := checkShape(f, in, info); reason != "" {
		return reason
	}
	if reason := in.CheckModifiers(f.Release, f.Target.CPU); reason != "" {
		return reason
	}
	if info.Unit == prog.Pseudo {
		return checkPseudo(f, in, info)
	}
	for i, slot := range info.Results {
		if reason := checkResult(f, in, info, slot, &in.Defs[i]); reason != "" {
			return reason
		}
	}
	for i := range info.Sources {
		if reason := checkSource(f, in, info, i); reason != "" {
			return reason
		}
	}
	return cmp.Or(checkFiles(f, in, info), checkDPP(f, in, info), checkTies(f, in, info), checkLow128(f, in, info), checkScalarReads(f, in, info))
}

// checkShape makes sure that the operands exist, so that later checks can index freely.
func checkShape(f *prog.Func, in *prog.Inst, info *prog.Info) string {
	want := len(info.Sources)
	if in.HasOld() {
		want++
	}
	if !info.Is(prog.Variadic) && len(in.Args) != want {
		return wrongCount
	}
	for i := range in.Defs {
		switch d := &in.Defs[i]; {
		case d.IsReg() != (i < len(info.Results)):
			return "wrong number of results"
		case d.IsReg():
			if reason := checkOperand(f, d); reason != "" {
				return reason
			}
		}
	}
	for _, list := range [...][]prog.Operand{in.Args, in.Extra} {
		for i := range list {
			if reason := checkOperand(f, &list[i]); reason != "" {
				return reason
			}
			if list[i].Reg == prog.Null64() {
				return wrongClass
			}
		}
	}
	return ""
}

// checkOperand checks that an operand names something that exists.
func checkOperand(f *prog.Func, o *prog.Operand) string {
	switch o.Kind {
	case prog.Virtual:
		if uint(o.ID) >= uint(len(f.Values)) || f.Values[o.ID].Class == 0 {
			return "a virtual register has no class"
		}
		class := f.Values[o.ID].Class
		if o.Sub.Count != 0 && !isPart(o.Sub, class.Dwords(), class.IsVector()) {
			return "the register has no such subregister"
		}
		if o.Sub.Half != 0 && (f.Dwords(*o) != 1 || class.IsHalf()) {
			return noSuchHalf
		}
		if class.HasAGPRs() && !f.Target.Has(prog.HasAGPRs) {
			return "the processor has no AGPRs"
		}
		return ""
	case prog.Physical:
		if !exists(o.Reg, f.Target.CPU) || o.Reg == prog.Null64() && f.Release < 15 {
			return "no such register, or a misaligned tuple"
		}
	case prog.Frame:
		if uint(o.ID) >= uint(len(f.Stack)) {
			return "no such stack object"
		}
	case prog.Imm:
	default:
		return "an operand is missing"
	}
	if o.Sub.Count != 0 {
		return "only a virtual register can have a subregister index"
	}
	if o.Sub.Half != 0 && o.Reg.Count != 1 {
		return noSuchHalf
	}
	return ""
}

// isPart reports whether sub is a proper, aligned part of a tuple.
func isPart(sub prog.SubReg, dwords int, vector bool) bool {
	return sub.Count != 0 && int(sub.Count) < dwords && int(sub.First)+int(sub.Count) <= dwords &&
		(vector || aligned(int(sub.First), sub.Count))
}

// aligned reports whether a tuple of SGPRs may start there.
func aligned(first int, count uint8) bool {
	return count == 1 || first%4 == 0 || count == 2 && first%2 == 0
}

func exists(r prog.Reg, cpu prog.CPU) bool {
	switch {
	case r.Count == 0 || r.Count > 6 && r.Count&(r.Count-1) != 0:
		return false
	case r.IsVector():
		return r.End() <= prog.UnitAGPR || r.First >= prog.UnitAGPR && r.End() <= prog.Units && cpu.Has(prog.HasAGPRs)
	case r.First < prog.SGPRs:
		return r.End() <= prog.SGPRs && aligned(int(r.First), r.Count)
	}
	if r.First == prog.UnitNull || r == prog.Null64() {
		return cpu.Has(prog.WideOperands) && (r.Count == 1 || r == prog.Null64())
	}
	return r.IsSpecial()
}

func checkPseudo(f *prog.Func, in *prog.Inst, info *prog.Info) string {
	if copiesFrame(in) && f.Dwords(in.Defs[0]) == 1 {
		return ""
	}
	for i := range in.Args {
		if !in.Args[i].IsReg() {
			return notRegister
		}
	}
	if in.IsBranch() && len(in.Args) > 0 && in.Args[0].Reg != info.Condition(f.Target) {
		return "the branch tests another register"
	}
	if len(info.Results) == 0 || len(in.Args) == 0 && !info.Is(prog.Variadic) {
		return ""
	}
	size, vector := f.Dwords(in.Defs[0]), f.IsVector(in.Defs[0])
	if len(in.Args) == 0 {
		return wrongCount
	}
	var filled uint64
	for i := range in.Args {
		o := &in.Args[i]
		switch placed := info.Is(prog.Variadic) || i == 1; {
		case o.Reg == prog.SCC() || in.Defs[0].Reg == prog.SCC():
			return "SCC cannot be copied"
		case f.IsVector(*o) && !vector:
			return "a VGPR cannot be copied to a scalar register"
		case !placed && f.Dwords(*o) != size, placed && (f.Dwords(*o) != int(o.Place.Dwords()) || f.IsHalf(*o) != (o.Place.Half != 0)):
			return wrongSize
		case !placed && f.IsVector(*o) && f.IsHalf(*o) != f.IsHalf(in.Defs[0]):
			return wrongSize
		case !placed:
		case in.Defs[0].Kind != prog.Virtual || in.Defs[0].Sub.Count != 0:
			return "a tuple is built in a whole virtual register"
		case !isPlace(o.Place, size, vector) || f.IsHalf(in.Defs[0]) || filled&mask(o.Place) != 0:
			return "the parts of a tuple overlap or lie outside it"
		default:
			filled |= mask(o.Place)
		}
	}
	return ""
}

func isPlace(place prog.SubReg, dwords int, vector bool) bool {
	return isPart(place, dwords, vector) || place.Half != 0 && place.Count == 0 && dwords == 1
}

// mask has a bit for each half of a dword.
func mask(s prog.SubReg) uint64 {
	if s.Half != 0 {
		return uint64(s.Half) << (2 * s.First)
	}
	return (1<<(2*s.Count) - 1) << (2 * s.First)
}

func checkResult(f *prog.Func, in *prog.Inst, info *prog.Info, slot prog.Slot, d *prog.Operand) string {
	if slot.Number == prog.LaneMask {
		return checkMask(f, d, in.Enc == prog.E32 || in.Enc == prog.SDWA && !info.IsCompare(), false)
	}
	switch scalar := info.Unit == prog.SALU || slot.Role == prog.ScalarOnly; {
	case f.Dwords(*d) != slot.Dwords(f.Target):
		return wrongSize
	case scalar && f.IsVector(*d):
		return notScalar
	case !scalar && !f.IsVector(*d):
		return notVector
	case d.Reg == prog.SCC(), scalar && mayBe(f, d)&resultExcludes(f, info) != 0:
		return wrongClass
	}
	return ""
}

// resultExcludes returns the special registers that a scalar result cannot be.
func resultExcludes(f *prog.Func, info *prog.Info) specials {
	switch {
	case info.Unit == prog.Memory:
		return mayBeExec | mayBeM0
	case info.Unit == prog.VALU && !info.Is(prog.CrossLane):
		return mayBeExec
	case info.Unit == prog.VALU && f.Release >= 21:
		return mayBeM0
	}
	return 0
}

func checkMask(f *prog.Func, o *prog.Operand, inVCC, source bool) string {
	switch {
	case inVCC:
		if o.Kind != prog.Physical || o.Reg != f.Target.VCC() {
			return "this encoding keeps its mask in VCC"
		}
	case !o.IsReg():
		return notRegister
	case f.IsVector(*o):
		return notScalar
	case f.Dwords(*o) != f.Target.MaskDwords():
		return wrongSize
	case o.Reg == prog.SCC(), mayBe(f, o)&maskExcludes(f, source) != 0:
		return wrongClass
	}
	return ""
}

func maskExcludes(f *prog.Func, source bool) specials {
	switch {
	case !source:
		return 0
	case f.Release >= 22:
		return mayBeExec
	}
	return mayBeExec | mayBeM0
}

func checkSource(f *prog.Func, in *prog.Inst, info *prog.Info, i int) string {
	slot, o := info.Sources[i], &in.Args[i]
	if slot.Number == prog.LaneMask {
		return checkMask(f, o, in.Enc != prog.E64, true)
	}
	if slot.Role == prog.Constant {
		return checkConstant(info, slot, o)
	}
	needsVGPR := slot.Role == prog.VectorOnly || slot.Role == prog.Accumulator || info.Unit != prog.SALU && slot.Role == prog.Tied || in.Enc == prog.E32 && i == 1
	switch {
	case o.Kind == prog.Frame && info.Does(prog.ReachesScratch) && slot.Role == prog.VectorOnly && info.Sources[i+1].Bits == 128: // vaddr
	case o.Kind == prog.Frame && in.Enc == prog.E32 && slot.Role == prog.Any:
	case needsVGPR && !f.IsVector(*o):
		return notVector
	case !o.IsReg():
		return checkImmediate(f, in, info, i)
	case f.Dwords(*o) != slot.Dwords(f.Target):
		return wrongSize
	case (info.Unit == prog.SALU || slot.Role == prog.ScalarOnly) && f.IsVector(*o):
		return notScalar
	case o.Reg == prog.SCC(), info.Space == prog.GlobalSpace && slot.Role == prog.ScalarOnly && !isAddressClass(f, o):
		return wrongClass
	}
	return ""
}

func checkConstant(info *prog.Info, slot prog.Slot, o *prog.Operand) string {
	k := int64(o.Imm)
	switch {
	case o.Kind != prog.Imm:
		return "an operand must be an immediate"
	case info.Meaning == prog.MeansMove && info.Unit == prog.VALU && slot.Bits == 32 && !prog.IsInline(o.Imm, 32):
		return noLiteral
	case info.Unit == prog.VALU || slot.Bits >= 32:
	case slot.Number == prog.Signed && k != k<<(64-slot.Bits)>>(64-slot.Bits), slot.Number != prog.Signed && o.Imm>>slot.Bits != 0:
		return "an immediate does not fit its field"
	}
	return ""
}

// checkImmediate checks an immediate or a frame index that stands for a register.
func checkImmediate(f *prog.Func, in *prog.Inst, info *prog.Info, i int) string {
	slot := info.Sources[i]
	if in.Enc == prog.SDWA || info.Space != 0 || slot.Role == prog.Tied || slot.Bits > 64 || info.Unit == prog.SALU && slot.Role == prog.ScalarOnly {
		return notRegister
	}
	mix := info.Unit == prog.Packed && !slot.Packed
	inlineOnly := slot.Role == prog.ScalarOnly || mix || f.Release < 14 && hasLiteral(info)
	if inlineOnly && !isInline(f, in, info, i) {
		return "an operand must be a register or an inline constant"
	}
	return ""
}

// hasLiteral reports whether a VALU opcode always carries a literal, as madak does.
func hasLiteral(info *prog.Info) bool {
	return info.Unit == prog.VALU && len(info.Sources) == 3 && (info.Sources[1].Role == prog.Constant || info.Sources[2].Role == prog.Constant)
}

func checkTies(f *prog.Func, in *prog.Inst, info *prog.Info) string {
	for i := range in.Args {
		o, d := &in.Args[i], &in.Defs[0]
		switch {
		case len(info.Results) == 2 && info.Results[1].Number != prog.LaneMask: // swap
			d = &in.Defs[1-i]
		case i == len(info.Sources): // the old value
			if !f.IsVector(*o) || f.MayBeAGPR(*o) || f.IsHalf(*o) || f.Dwords(*o) != f.Dwords(*d) {
				return notVector
			}
		case info.Sources[i].Role != prog.Tied:
			continue
		}
		if o.Kind == prog.Physical && (o.Reg != d.Reg || o.Sub != d.Sub) && (d.Kind == prog.Physical || i == len(info.Sources)) {
			return "tied registers must be the same"
		}
	}
	return ""
}

// checkLow128 checks gfx11's short 16-bit forms. No virtual VGPR has their class.
func checkLow128(f *prog.Func, in *prog.Inst, info *prog.Info) string {
	if !f.Target.Has(prog.True16) || in.Enc == prog.E64 {
		return ""
	}
	if _, _, fields := info.Spell(f.Release, f.Target.CPU); fields&prog.Low128 == 0 {
		return ""
	}
	high := func(o *prog.Operand) bool {
		return f.IsVector(*o) && (o.Kind == prog.Virtual || o.Reg.First >= prog.UnitVGPR+128)
	}
	bad := len(info.Results) > 0 && info.Results[0].Bits == 16 && high(&in.Defs[0])
	for i, slot := range info.Sources {
		bad = bad || (slot.Bits == 16 || i == 1) && high(&in.Args[i])
	}
	if bad {
		return "this 16-bit form needs one of the first 128 physical VGPRs"
	}
	return ""
}
