package mirgen

import (
	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/internal/prog"
)

// repeat computes something twice, or two things that are easily taken for one.
func (b *Builder) repeat() prog.Operand {
	op := b.pick(choice.Of(b.Dice, anyOp, exchangeableOp, exchangeableOp))
	b.depth++
	first := b.draftOn(op, b.encoding(op), prog.Operand{})
	b.depth--
	count := len(b.f.Insts)
	result := b.put(&first)
	if n := len(b.f.Insts); n == count || b.f.Insts[n-1].Op != op.Op {
		return result
	}
	if result.Kind == prog.Physical || len(op.Results) == 0 { // before the twin overwrites it
		b.results = append(b.results, b.keep(result))
	}
	twin := first
	twin.Args, twin.Defs = b.arena.Operands(first.Args...), [2]prog.Operand{}
	for range b.Weighted(2, 6, 2) {
		b.alter(&twin)
	}
	if result = b.put(&twin); len(op.Results) == 0 {
		return b.keep(result)
	}
	return result
}

// keep returns a copy of a register or, for none, of what an instruction has left in SCC.
func (b *Builder) keep(o prog.Operand) prog.Operand {
	if o.IsReg() {
		return b.copy(o, false)
	}
	return b.readSCC()
}

// alter makes one small change to an instruction.
func (b *Builder) alter(in *prog.Inst) {
	op := in.Info()
	exchangeable := func(i int) bool {
		s := op.Sources[i]
		return s.Role != prog.Constant && s.Number != prog.LaneMask && s.Dwords(b.f.Target) == op.Sources[0].Dwords(b.f.Target)
	}
	switch other := min(1+when(b.OneIn(5)), len(op.Sources)-1); b.Weighted(6, 2, 2) {
	case 0:
		if other < 1 || !exchangeable(0) || !exchangeable(other) {
			return
		}
		x, y := &in.Args[0], &in.Args[other]
		if *x, *y = *y, *x; b.OneIn(3) { // the modifiers stay behind
			x.Mods, y.Mods, x.Sel, y.Sel = y.Mods, x.Mods, y.Sel, x.Sel
		}
		form := b.form(in)
		x.Mods, y.Mods = x.Mods&form.Mods[0], y.Mods&form.Mods[other]
		if b.OneIn(3) {
			b.takeSibling(in)
		}
	case 1:
		b.takeSibling(in)
	default:
		if op.Unit == prog.VALU || op.Unit == prog.Packed {
			b.with.modifiers = true
			if in.DstUnused != prog.Preserve {
				b.decorate(in)
			}
		}
	}
}

// takeSibling changes the opcode to one of the same shape, and if there is one, of the same meaning.
func (b *Builder) takeSibling(in *prog.Inst) {
	siblings := b.catalog.siblings[in.Op]
	start := b.Below(len(siblings) + 1)
	for n := range siblings {
		other, changed := siblings[(start+n)%len(siblings)], *in
		changed.Op = other.Op
		related := other.Meaning == in.Info().Meaning || other.Meaning == in.Info().Meaning+"rev" || other.Meaning+"rev" == in.Info().Meaning
		if other.Op != in.Op && related && changed.Exists(b.f.Release, b.f.Target.CPU) && changed.HasOld() == in.HasOld() {
			*in = changed
			return
		}
	}
}
