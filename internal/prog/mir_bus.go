package prog

import "slices"

// This file counts what an instruction reads from outside the VGPRs: literals,
// and scalar values on the constant bus. It does so twice, as llc's verifier
// does and as the hardware does.

const (
	twoLiterals = "two different literals in one instruction"
	noLiteral   = "this encoding cannot take a literal"
	busOverflow = "too many scalar operands for the constant bus"
)

// IsInline reports whether the release takes the MIR immediate k, in this
// operand, for an inline constant.
func (s Slot) IsInline(k int64, release int) bool {
	if s.Packed {
		k = int64(int32(k))
	}
	fits16 := k == int64(int16(k)) || k == int64(uint16(k))
	half := func(k int64) bool {
		return IsInlineInt(int64(int16(k))) || s.IsFloat() && IsInline(uint64(k), 16)
	}
	switch {
	case s.Bits != 16:
		return IsInline(uint64(k), min(int(s.Bits), 64))
	case !s.Packed && s.IsFloat():
		return fits16 && half(k)
	case !s.Packed:
		return IsInlineInt(k)
	case release >= 18 && s.IsFloat():
		return IsInlineInt(k) || uint32(k) < 0xff00 && half(k)
	case release >= 18:
		return IsInline(uint64(k), 32)
	case int16(k) == 0 && !fits16:
		return half(int64(int16(k >> 16)))
	}
	return (fits16 || int16(k) == int16(k>>16)) && half(k)
}

// isInline reports whether the release takes source i for an inline constant.
func (f *Func) isInline(in *Inst, info *Info, i int) bool {
	o := &in.Args[i]
	return o.Kind == Imm && info.Sources[i].Role != Constant &&
		info.Declared(i, f.Release, f.Target.CPU).IsInline(int64(o.Imm), f.Release)
}

// busLimit returns how many scalar values a vector instruction can read.
func (f *Func) busLimit(info *Info) int {
	shift64 := info.Is(Reversed) && info.Results[0].Bits == 64
	if !f.Target.Has(WideOperands) || shift64 {
		return 1
	}
	return 2
}

// takesLiteral reports whether the instruction's encoding has room for a literal.
func (f *Func) takesLiteral(in *Inst, info *Info) bool {
	return in.Enc != SDWA && (f.Target.Has(WideOperands) || in.Enc != E64 && info.Unit != Packed)
}

func (f *Func) onBus(o *Operand) bool { return o.IsReg() && !f.IsVector(*o) && o.Reg.First != UnitNull }

// checkScalarReads counts as the verifier does, which tells virtual registers
// apart by number alone and literals by their text.
func (f *Func) checkScalarReads(in *Inst, info *Info) string {
	if info.Unit == Memory {
		return ""
	}
	var literal *Operand
	reads := 0
	for i := range info.Sources {
		switch o := &in.Args[i]; {
		case f.onBus(o):
			if !f.readBefore(in, info, i) {
				reads++
			}
		case o.IsReg() || f.isInline(in, info, i):
		case o.Kind == Frame && f.Release >= 20: // it may yet become a VGPR
		case literal == nil:
			literal = o
			reads++
		case info.hasLiteral() && f.Release < 15, o.Kind == Frame && in.Enc == E32 && f.Release < 15:
			reads++
		case literal.Kind != o.Kind || literal.Imm != o.Imm || literal.ID != o.ID || f.Release < sameLiteralSince(info):
			return twoLiterals
		}
	}
	return f.overLimits(in, info, literal != nil, reads)
}

// sameLiteralSince returns the first release whose verifier lets two operands share a literal.
func sameLiteralSince(info *Info) int {
	if info.Unit == SALU {
		return 15
	}
	return 13
}

// readBefore reports whether the verifier has counted source i already.
func (f *Func) readBefore(in *Inst, info *Info, i int) bool {
	o := &in.Args[i]
	if o.Reg.First == UnitM0 && info.Is(CrossLane) { // writelane takes M0 by another path
		return true
	}
	implicit := info.Sources[i].Number == LaneMask && in.Enc != E64
	return slices.ContainsFunc(in.Args[:i], func(p Operand) bool {
		return p.Kind == o.Kind && p.ID == o.ID && p.Reg == o.Reg || implicit && overlap(&p, o)
	})
}

// Unencodable returns why no machine code exists for the instruction, or "".
// Unlike Validate it does not depend on what a release's verifier notices, and
// it says nothing where there is doubt.
func (f *Func) Unencodable(in *Inst) string {
	info := in.Info()
	if info.Lang() != MIR || info.Unit == Memory || f.checkShape(in, info) != "" {
		return ""
	}
	if !info.HasEnc(in.Enc, NewestRelease, f.Target.CPU) {
		return "the processor has no such instruction"
	}
	return f.unencodableOperands(in)
}

func (f *Func) unencodableOperands(in *Inst) string {
	info := in.Info()
	if info.Unit == Pseudo || info.Unit == Memory {
		return ""
	}
	var literal *Operand
	var literalSlot Slot
	reads := 0
	for i, slot := range info.Sources {
		switch o := &in.Args[i]; {
		case f.onBus(o):
			free := o.Marks&MarkUndef != 0 || o.Reg.First == UnitM0 && info.Is(CrossLane)
			if !free && !slices.ContainsFunc(in.Args[:i], func(p Operand) bool { return overlap(&p, o) }) {
				reads++
			}
		case o.Kind != Imm || f.isInline(in, info, i) || slot.Role != Constant && mayBeInline(slot, o.Imm):
		case literal == nil:
			literal, literalSlot = o, slot
			reads++
		case !mayShareLiteral(literalSlot, literal.Imm, slot, o.Imm):
			return twoLiterals
		}
	}
	return f.overLimits(in, info, literal != nil, reads)
}

// mayBeInline reports whether some reading makes k an inline constant. Sources
// disagree on which floats a 16-bit operand has.
func mayBeInline(slot Slot, k uint64) bool {
	return slot.Bits <= 32 && IsInline(k, 32) || slot.Bits == 16 && !slot.Packed && IsInline(k, 16)
}

// mayShareLiteral reports whether one dword could serve both operands.
func mayShareLiteral(a Slot, x uint64, b Slot, y uint64) bool {
	if a.Bits == 16 && !a.Packed || b.Bits == 16 && !b.Packed {
		return uint16(x) == uint16(y)
	}
	return uint32(x) == uint32(y) && (a.Bits != 64 || b.Bits != 64 || uint32(x) != 0 || x == y) ||
		a.Bits == 64 && x>>32 == uint64(uint32(y)) || b.Bits == 64 && y>>32 == uint64(uint32(x)) ||
		a.Bits == 64 && b.Bits == 64 && x>>32 == y>>32 && x>>32 != 0
}

// overlap reports whether two operands are registers that share a dword.
func overlap(a, b *Operand) bool {
	if a.Kind == Physical && b.Kind == Physical {
		return a.Reg.Overlaps(b.Reg)
	}
	return a.Kind == Virtual && b.Kind == Virtual && a.ID == b.ID &&
		(a.Sub.Count == 0 || b.Sub.Count == 0 || a.Sub.mask()&b.Sub.mask() != 0)
}

// overLimits says why an instruction has no room for its literal or for so many scalar reads, or "" if it has.
func (f *Func) overLimits(in *Inst, info *Info, hasLiteral bool, reads int) string {
	switch {
	case hasLiteral && !f.takesLiteral(in, info):
		return noLiteral
	case info.Unit != SALU && reads > f.busLimit(info):
		return busOverflow
	}
	return ""
}
