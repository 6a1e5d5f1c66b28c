package verify

import (
	"slices"

	"github.com/difftest/difftest/internal/prog"
)

// This file counts what an instruction reads from outside the VGPRs: literals,
// and scalar values on the constant bus. It does so twice, as llc's verifier
// does and as the hardware does.

const (
	twoLiterals = "two different literals in one instruction"
	noLiteral   = "this encoding cannot take a literal"
	busOverflow = "too many scalar operands for the constant bus"
)

// isInline reports whether the release takes source i for an inline constant.
func isInline(f *prog.Func, in *prog.Inst, info *prog.Info, i int) bool {
	o := &in.Args[i]
	return o.Kind == prog.Imm && info.Sources[i].Role != prog.Constant &&
		info.Declared(i, f.Release, f.Target.CPU).IsInline(int64(o.Imm), f.Release)
}

// busLimit returns how many scalar values a vector instruction can read.
func busLimit(f *prog.Func, info *prog.Info) int {
	shift64 := info.Is(prog.Reversed) && info.Results[0].Bits == 64
	if !f.Target.Has(prog.WideOperands) || shift64 {
		return 1
	}
	return 2
}

// takesLiteral reports whether the instruction's encoding has room for a literal.
func takesLiteral(f *prog.Func, in *prog.Inst, info *prog.Info) bool {
	return in.Enc != prog.SDWA && !in.DPP.On && (f.Target.Has(prog.WideOperands) || in.Enc != prog.E64 && info.Unit != prog.Packed)
}

func onBus(f *prog.Func, o *prog.Operand) bool {
	return o.IsReg() && !f.IsVector(*o) && o.Reg.First != prog.UnitNull
}

// checkScalarReads counts as the verifier does, which tells virtual registers
// apart by number alone and literals by their text.
func checkScalarReads(f *prog.Func, in *prog.Inst, info *prog.Info) string {
	if info.Unit == prog.Memory {
		return ""
	}
	var literal *prog.Operand
	reads := 0
	for i := range info.Sources {
		switch o := &in.Args[i]; {
		case onBus(f, o):
			if !readBefore(f, in, info, i) {
				reads++
			}
		case o.IsReg() || isInline(f, in, info, i):
		case o.Kind == prog.Frame && f.Release >= 20: // it may yet become a VGPR
		case literal == nil:
			literal = o
			reads++
		case hasLiteral(info) && f.Release < 15, o.Kind == prog.Frame && in.Enc == prog.E32 && f.Release < 15:
			reads++
		case literal.Kind != o.Kind || literal.Imm != o.Imm || literal.ID != o.ID || f.Release < sameLiteralSince(info):
			return twoLiterals
		}
	}
	return overLimits(f, in, info, literal != nil, reads)
}

// sameLiteralSince returns the first release whose verifier lets two operands share a literal.
func sameLiteralSince(info *prog.Info) int {
	if info.Unit == prog.SALU {
		return 15
	}
	return 13
}

// readBefore reports whether the verifier has counted source i already.
func readBefore(f *prog.Func, in *prog.Inst, info *prog.Info, i int) bool {
	o := &in.Args[i]
	if o.Reg.First == prog.UnitM0 && info.Is(prog.CrossLane) { // writelane takes M0 by another path
		return true
	}
	implicit := info.Sources[i].Number == prog.LaneMask && in.Enc != prog.E64
	return slices.ContainsFunc(in.Args[:i], func(p prog.Operand) bool {
		return p.Kind == o.Kind && p.ID == o.ID && p.Reg == o.Reg || implicit && overlap(&p, o)
	})
}

// Unencodable returns why no machine code exists for the instruction, or "".
// Unlike Validate it does not depend on what a release's verifier notices, and
// it says nothing where there is doubt.
func Unencodable(f *prog.Func, in *prog.Inst) string {
	info := in.Info()
	if info.Lang() != prog.MIR || info.Unit == prog.Memory || checkShape(f, in, info) != "" {
		return ""
	}
	if !in.Exists(prog.NewestRelease, f.Target.CPU) {
		return "the processor has no such instruction"
	}
	return unencodableOperands(f, in)
}

func unencodableOperands(f *prog.Func, in *prog.Inst) string {
	info := in.Info()
	outside := func(o prog.Operand) bool { return int(o.Place.First+o.Place.Count) > f.Dwords(in.Defs[0]) }
	if info.Unit == prog.Pseudo && slices.ContainsFunc(in.Args, outside) {
		return "a part of a tuple lies outside it"
	}
	if info.Unit == prog.Pseudo || info.Unit == prog.Memory {
		return ""
	}
	var literal *prog.Operand
	var literalSlot prog.Slot
	reads := 0
	for i, slot := range info.Sources {
		switch o := &in.Args[i]; {
		case onBus(f, o):
			free := o.Marks&prog.MarkUndef != 0 || o.Reg.First == prog.UnitM0 && info.Is(prog.CrossLane)
			if !free && !slices.ContainsFunc(in.Args[:i], func(p prog.Operand) bool { return overlap(&p, o) }) {
				reads++
			}
		case o.Kind != prog.Imm || isInline(f, in, info, i) || slot.Role != prog.Constant && mayBeInline(slot, o.Imm):
		case literal == nil:
			literal, literalSlot = o, slot
			reads++
		case !mayShareLiteral(literalSlot, literal.Imm, slot, o.Imm):
			return twoLiterals
		}
	}
	return overLimits(f, in, info, literal != nil, reads)
}

// mayBeInline reports whether some reading makes k an inline constant. Sources
// disagree on which floats a 16-bit operand has.
func mayBeInline(slot prog.Slot, k uint64) bool {
	return slot.Bits <= 32 && prog.IsInline(k, 32) || slot.Bits == 16 && !slot.Packed && prog.IsInline(k, 16)
}

// mayShareLiteral reports whether one dword could serve both operands.
func mayShareLiteral(a prog.Slot, x uint64, b prog.Slot, y uint64) bool {
	if a.Bits == 16 && !a.Packed || b.Bits == 16 && !b.Packed {
		return uint16(x) == uint16(y)
	}
	return uint32(x) == uint32(y) && (a.Bits != 64 || b.Bits != 64 || uint32(x) != 0 || x == y) ||
		a.Bits == 64 && x>>32 == uint64(uint32(y)) || b.Bits == 64 && y>>32 == uint64(uint32(x)) ||
		a.Bits == 64 && b.Bits == 64 && x>>32 == y>>32 && x>>32 != 0
}

// overlap reports whether two operands are registers that share a dword.
func overlap(a, b *prog.Operand) bool {
	if a.Kind == prog.Physical && b.Kind == prog.Physical {
		return a.Reg.Overlaps(b.Reg)
	}
	return a.Kind == prog.Virtual && b.Kind == prog.Virtual && a.ID == b.ID &&
		(a.Sub.Count == 0 || b.Sub.Count == 0 || mask(a.Sub)&mask(b.Sub) != 0)
}

// overLimits says why an instruction has no room for its literal or for so many scalar reads, or "" if it has.
func overLimits(f *prog.Func, in *prog.Inst, info *prog.Info, hasLiteral bool, reads int) string {
	switch {
	case info.Meaning == prog.MeansMove && info.Sources[0].Role == prog.Constant: // a pseudo move, which is split later
	case hasLiteral && !takesLiteral(f, in, info):
		return noLiteral
	case info.Unit != prog.SALU && reads > busLimit(f, info):
		return busOverflow
	}
	return ""
}
