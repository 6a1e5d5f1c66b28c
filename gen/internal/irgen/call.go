package irgen

import (
	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/gen/internal/edge"
	"github.com/difftest/difftest/internal/prog"
)

// maxSources is the most operands that a row has: those of an export.
const maxSources = 8

// placeFor returns a source of the signature that can take the value, or -1.
func (b *Builder) placeFor(s signature, value prog.Operand) int {
	if !value.IsReg() || value.Type.Lanes != 0 && !s.op.Vectors {
		return -1
	}
	start := 0
	if b.OneIn(4) {
		start = b.Below(len(s.op.Sources) + 1)
	}
	for n := range s.op.Sources {
		i := (start + n) % len(s.op.Sources)
		if slot := s.op.Sources[i]; slot.Role == prog.Any && !isDivisor(s.op, i) && s.typeOf(slot, value.Type.Lanes) == value.Type {
			return i
		}
	}
	return -1
}

func isDivisor(op *prog.Info, i int) bool {
	return i == 1 && (op.Name == "udiv" || op.Name == "sdiv" || op.Name == "urem" || op.Name == "srem")
}

// call emits the signature with one operand given, if value is a register, and
// returns its result: of a struct, one field.
func (b *Builder) call(s signature, lanes uint8, value prog.Operand) prog.Operand {
	var args [maxSources]prog.Operand
	var maker signature
	given := b.placeFor(s, value)
	for i, slot := range s.op.Sources {
		switch t := s.typeOf(slot, lanes); {
		case i == given:
			args[i] = value
		case i > 0 && slot.Role == prog.Any && !isDivisor(s.op, i) && args[i-1].Type == t && b.OneIn(14):
			args[i] = args[i-1]
		default:
			args[i] = b.source(s, i, lanes, &maker)
		}
	}
	in := prog.Inst{Op: s.op.Op, Pred: b.predicate(s)}
	switch {
	case s.op.Op == opConstrained:
		in.Text = choice.Of(b.Dice, "round.dynamic,fpexcept.strict", "round.tonearest,fpexcept.ignore", "round.tonearest,fpexcept.maytrap")
	case s.op.Meaning == prog.MeansReadExec && s.t == 64:
		in.Text = "exec"
	case s.op.Meaning == prog.MeansReadExec:
		in.Text = "exec_lo"
	}
	var t prog.Type
	if len(s.op.Results) > 0 {
		t = s.typeOf(s.op.Results[0], lanes)
	}
	result := b.emit(in, t, args[:len(s.op.Sources)]...)
	emitted := &b.f.Insts[len(b.f.Insts)-1]
	emitted.Flags = b.flags(emitted)
	if t.IsStruct() {
		field := b.Below(2)
		if b.OneIn(4) {
			b.observe(b.field(result, 1-field))
		}
		return b.field(result, field)
	}
	return result
}

func (b *Builder) field(pair prog.Operand, i int) prog.Operand {
	return b.emit(prog.Inst{Op: opExtractValue, Index: uint32(i)}, pair.Type.Field(i), pair)
}

// source returns an operand for source i. maker is what made an earlier one, since operands are often made alike.
func (b *Builder) source(s signature, i int, lanes uint8, maker *signature) prog.Operand {
	slot := s.op.Sources[i]
	t := s.typeOf(slot, lanes)
	switch {
	case slot.Role == prog.Constant:
		return prog.Const(t, b.immediate(s, i))
	case isDivisor(s.op, i):
		return b.divisor(t)
	case slot.Role == prog.ScalarOnly:
		return b.uniform(s, i, t)
	}
	constants := b.with.constants
	if b.depth > 0 { // a constant here would fold the instruction before the core sees it
		constants = 4 + (70+200*when(b.with.probed))*when(i > 0)
	} else if edge.AimOf(s.op.Op, i) != edge.Plain {
		constants *= 2
	}
	computed := b.with.computed >> (2 * b.depth)
	if t.Elem == 1 && b.depth < 3 {
		computed = 90
	}
	switch b.Weighted(35, constants, 6, computed, (30+constants/4)*when(b.with.undef)>>(2*b.depth)) {
	case 0:
		return b.parameter(t)
	case 1:
		return b.constant(s, i, t)
	case 2:
		return b.existing(t)
	case 3:
		return b.compute(s.op, t, maker)
	}
	return b.undefined(t)
}

// immediate returns an operand that has to be a constant.
func (b *Builder) immediate(s signature, i int) uint64 {
	switch meaning := s.op.Meaning; {
	case s.op.Sources[i].Bits == 1:
		return uint64(b.Below(2))
	case meaning == prog.MeansClass:
		return edge.Classes(b.Dice)
	case meaning == prog.MeansWaveCompare:
		return uint64(b.comparison(s.t))
	case meaning == prog.MeansIRExport && i == 0: // colours, depth and positions
		return uint64(choice.Of(b.Dice, b.Below(9), b.Between(12, 15)))
	case meaning == prog.MeansIRExport:
		return uint64(b.Below(16))
	}
	return uint64(b.Below(3))
}

func (b *Builder) predicate(s signature) prog.Pred {
	if s.op.Op == opIntCompare || s.op.Op == opFloatCompare {
		return b.comparison(s.t)
	}
	return 0
}

func (b *Builder) comparison(of prog.Scalar) prog.Pred {
	switch {
	case of.IsFloat() && b.OneIn(40):
		return prog.Pred(15 * b.Below(2))
	case of.IsFloat():
		return prog.Pred(b.Between(1, 14))
	case b.OneIn(2):
		return choice.Of(b.Dice, prog.EQ, prog.NE)
	}
	return prog.Pred(b.Between(int(prog.EQ), int(prog.SLE)))
}

// flags draws the flags of an instruction that has its types.
func (b *Builder) flags(in *prog.Inst) (flags prog.Flags) {
	if b.f.Strict && (in.Op == opConstrained || !b.OneIn(8)) {
		flags = prog.StrictCall
	}
	if b.with.fastMath != 0 && !b.OneIn(4) {
		flags |= b.with.fastMath
	}
	if b.with.poisonous {
		flags |= prog.Flags(b.Below(int(prog.PoisonFlags) + 1))
	}
	return flags & in.AllowedFlags(b.f.Release)
}
