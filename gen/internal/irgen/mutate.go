package irgen

import (
	"slices"

	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/gen/internal/edge"
	"github.com/difftest/difftest/internal/prog"
)

// Adopt brings a user's function into the form of a generated case, and reports
// whether it could. One whose mutants could have undefined behaviour is refused,
// since that would reach its neighbours in a pack.
func Adopt(f *prog.Func) bool {
	for i := range f.Insts {
		in := &f.Insts[i]
		if in.Op == opUnreachable || isDivisor(in.Info(), 1) && (in.Args[1].Kind != prog.Imm || isTrapping(in.Args[1])) {
			return false
		}
		if in.Op == opSink || in.Op == opReturn {
			in.Op, in.Text = opSink, ""
		}
		if d := in.Defs[0]; d.Kind == prog.Virtual {
			f.Values[d.ID].Attrs.NoUndef = false
		}
	}
	f.Insts = slices.DeleteFunc(f.Insts, func(in prog.Inst) bool { return in.Op == opSink && len(in.Args) == 0 })
	f.Return = prog.Value{}
	f.Insts = append(f.Insts, prog.Inst{Op: opReturn})
	return len(f.Insts) > 1
}

func isTrapping(divisor prog.Operand) bool {
	return divisor.Imm == 0 || divisor.Imm == edge.Mask(divisor.Type.Elem.Bits())
}

// Mutate changes an adopted function in a few places. The result may be invalid.
// The donor, of any setting, supplies instructions to splice in.
func (b *Builder) Mutate(f, donor *prog.Func, arena *prog.Arena) {
	b.start(f, arena)
	for id := range f.Params {
		b.params = append(b.params, int32(id))
	}
	f.Insts = f.Insts[:len(f.Insts)-1]
	for range b.Between(1, 3) {
		i := b.Below(len(f.Insts))
		b.tail = append(b.tail[:0], f.Insts[i:]...)
		f.Insts = f.Insts[:i]
		b.change(&b.tail[0], donor)
		f.Insts = append(f.Insts, b.tail...)
	}
	b.finish()
}

// change alters one instruction, and may emit others before it.
func (b *Builder) change(in *prog.Inst, donor *prog.Func) {
	op := in.Info()
	if in.Op == opSink {
		in.Args[0] = b.use(in.Args[0])
	}
	if op.Is(prog.Variadic) || len(op.Sources) == 0 {
		return
	}
	t, u := in.Overloaded()
	s, i := signature{op, t.Elem, u.Elem}, b.Below(len(op.Sources))
	arg := &in.Args[i]
	free := op.Sources[i].Role == prog.Any && !isDivisor(op, i) && !arg.Type.IsStruct() && arg.Type.Elem != prog.Pointer
	switch kind := b.Weighted(3, 3, 2, 2, 1); {
	case kind == 0 && free:
		*arg = b.constant(s, i, arg.Type)
	case kind == 2:
		b.with.poisonous, b.with.fastMath = true, prog.Flags(b.Bits())&prog.FastMath
		b.with.fastMath &= prog.Flags(b.Bits()) // each flag one time in four
		in.Flags, in.Pred = b.flags(in), b.predicate(s)
	case kind == 3:
		b.changeOpcode(in, s)
	case kind == 4 && free:
		*arg = b.splice(donor, *arg)
	case s.typeOf(op.Sources[i], t.Lanes) == arg.Type && arg.Type.Elem != prog.Pointer:
		*arg = b.source(s, i, t.Lanes, new(signature))
	}
}

// changeOpcode looks for another opcode that takes and gives the same types.
func (b *Builder) changeOpcode(in *prog.Inst, old signature) {
	elem := in.Defs[0].Type.Elem
	for range 16 {
		makers := choice.Of(b.Dice, &b.catalog.makers[elem], &b.catalog.coreMakers[elem])
		if makers.Empty() {
			continue
		}
		s := makers.Draw(b.Dice)
		if s.t == old.t && s.u == old.u && s.op.Vectors == old.op.Vectors && !isDivisor(s.op, 1) && in.Text == "" &&
			slices.Equal(s.op.Sources, old.op.Sources) && slices.Equal(s.op.Results, old.op.Results) &&
			!slices.ContainsFunc(s.op.Sources, func(slot prog.Slot) bool { return slot.Role == prog.Constant }) {
			in.Op, in.Pred = s.op.Op, b.predicate(s)
			in.Flags &= in.AllowedFlags(b.f.Release)
			return
		}
	}
}

// splice passes a value through one of the donor's instructions that has its type, with that instruction's constants.
func (b *Builder) splice(donor *prog.Func, value prog.Operand) prog.Operand {
	start := b.Below(len(donor.Insts))
	for n := range donor.Insts {
		in := donor.Insts[(start+n)%len(donor.Insts)]
		op := in.Info()
		if in.Defs[0].Type != value.Type || op.Is(prog.Variadic|prog.CrossLane) || in.Text != "" || b.catalog.byOp[in.Op].Empty() ||
			slices.ContainsFunc(op.Sources, func(slot prog.Slot) bool { return slot.Role == prog.ScalarOnly }) {
			continue
		}
		args, placed := b.arena.Operands(in.Args...), false
		for i, o := range args {
			switch {
			case o.Kind == prog.Aggregate:
				args[i] = b.f.NewAggregate(o.Type, donor.Elements(o)...)
			case o.Kind != prog.Virtual:
			case o.Type == value.Type && !placed:
				args[i], placed = value, true
			default:
				args[i] = b.existing(o.Type)
			}
		}
		return b.emit(prog.Inst{Op: in.Op, Flags: in.Flags &^ prog.StrictCall, Pred: in.Pred}, value.Type, args...)
	}
	return value
}
