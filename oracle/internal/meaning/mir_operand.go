package meaning

import (
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/term"
)

// raw returns the 32 or 64 bits that source i supplies.
func (s *state) raw(i int) term.Term {
	o, width := s.in.Args[i], 32*s.info.Sources[i].Dwords(s.f.Target)
	switch o.Kind {
	case prog.Imm:
		k := s.f.Encode(s.in, i)
		s.doubt(s.g.Bool(k.Doubt != "" && (!k.InputOnly || !s.Rewritten)), k.Doubt)
		return s.g.Const(width, k.Bits)
	case prog.Frame:
		return s.stackAddress(int(o.ID)).ZExt(width)
	}
	// Entry EXEC is not zero, so until it changes readfirstlane reads an active lane.
	readsActiveLane := s.info.Meaning == prog.MeansBPermute || s.info.Meaning == prog.MeansReadFirstLane && s.exec() == s.world.entryExec()
	return resize(s.readWord(o, s.info.Is(prog.CrossLane) && !readsActiveLane), width, false)
}

// source returns source i as the semantic function takes it: selected,
// narrowed to its type, with abs and neg applied.
func (s *state) source(i int) term.Term {
	o, slot, x := s.in.Args[i], s.info.Sources[i], s.raw(i)
	if s.in.DPP.On && i == s.info.DPPSource(s.f.Target.CPU) {
		x = s.routed(x, o)
	}
	switch {
	case o.Mods&prog.OpSel != 0 && s.f.IsHalf(o):
		s.refuse("op_sel on a half of a register")
	case slot.Number == prog.LaneMask:
		return x.LaneBit()
	case slot.Role == prog.Constant && !slot.IsFloat():
		return x
	case slot.Packed:
		return s.packedHalf(x, i, 1).Concat(s.packedHalf(x, i, 0))
	case s.info.Does(prog.NegMeansSigned):
		return x
	case o.Sel != prog.Dword:
		x = resize(x.Extract(o.Sel.Field()), 32, o.Mods&prog.Sext != 0)
	}
	isWideMixSource := s.info.Unit == prog.Packed && o.Mods&prog.OpSelHi == 0
	if slot.Bits == 16 && !isWideMixSource {
		x = pickHalf(x, o.Mods&prog.OpSel != 0)
	}
	return s.signModified(x, slot, o.Mods&prog.Abs != 0, o.Mods&prog.Neg != 0)
}

func pickHalf(x term.Term, high bool) term.Term {
	half := x.Width() / 2
	if high {
		return x.Extract(half, half)
	}
	return x.Trunc(half)
}

// packedHalf returns what packed source i, whose bits are x, gives to the low or the high result.
func (s *state) packedHalf(x term.Term, i, half int) term.Term {
	mods := s.in.Args[i].Mods
	high, neg := mods&[...]prog.Mods{prog.OpSel, prog.OpSelHi}[half], mods&[...]prog.Mods{prog.Neg, prog.NegHi}[half]
	return s.signModified(pickHalf(x, high != 0), s.info.Sources[i], false, neg != 0)
}

func (s *state) signModified(x term.Term, slot prog.Slot, abs, neg bool) term.Term {
	if !abs && !neg {
		return x
	}
	if !slot.IsFloat() && s.info.Meaning != prog.MeansCndMask {
		s.doubt(s.g.Bool(true), "abs or neg on an integer operand")
		return x
	}
	if abs {
		x = magnitude(x)
	}
	if neg {
		x = negate(x)
	}
	return x
}

// placed returns the whole destination register, given a result that may fill only a part of it.
func (s *state) placed(d term.Term) term.Term {
	in := s.in
	switch {
	case in.Enc == prog.SDWA:
		return s.placedBySDWA(d.ZExt(32))
	case d.Width() != 16:
		return d
	case s.info.Unit == prog.SALU || s.info.Results[0].Role == prog.ScalarOnly:
		return d.ZExt(32)
	case s.info.Is(prog.OnHalves):
		if in.DstSel != prog.Dword {
			s.refuse("op_sel on a half of a register")
		}
		return d.ZExt(32)
	case in.DstSel == prog.Word1:
		return deposit(s.kept(), d, 16)
	case s.f.Target.Has(prog.KeepsHighHalf) || s.info.Is(prog.HasOpSel):
		return deposit(s.kept(), d, 0)
	}
	// Whether gfx9's mac_f16 zeroes the high half is disputed, so nothing may rely on it.
	isMac := s.info.Sources[len(s.info.Sources)-1].Role == prog.Tied
	return deposit(s.unspecified(s.g.Bool(isMac), s.g.Const(32, 0)), d, 0)
}

// kept is what a 16-bit write leaves in the other half. The hardware keeps the
// old bits, but MIR declares the whole register overwritten, so no rewrite has to.
func (s *state) kept() term.Term {
	def := s.in.Defs[0]
	if s.Open || def.Kind == prog.Virtual {
		return s.undef(32)
	}
	return s.readDword(prog.Register(def.Reg), 0, false)
}

func (s *state) placedBySDWA(d term.Term) term.Term {
	low, width := s.in.DstSel.Field()
	field := d.Trunc(width)
	if s.in.DstUnused == prog.Preserve && len(s.in.Args) > len(s.info.Sources) {
		return deposit(s.readDword(s.in.Args[len(s.info.Sources)], 0, false), field, low)
	}
	return shiftLeft(resize(field, 32, s.in.DstUnused == prog.SignExtend), low)
}
