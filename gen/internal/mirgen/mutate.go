package mirgen

import (
	"slices"

	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/gen/internal/edge"
	"github.com/difftest/difftest/gen/internal/rows"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/verify"
)

// Adopt brings a user's function into the form of a generated case, and reports whether it could.
func Adopt(f *prog.Func) bool {
	if len(f.Insts) == 0 {
		return false
	}
	last := &f.Insts[len(f.Insts)-1]
	if op := last.Info(); op.Unit == prog.Pseudo && op.Is(prog.Observes) {
		last.Op, last.Index = opEnd, 0
	} else {
		f.Insts = append(f.Insts, prog.Inst{Op: opEnd})
	}
	return len(f.Insts) > 1
}

// Mutate changes an adopted function in a few places. The result may be invalid.
// The donor, of any setting, supplies instructions to splice in.
func (b *Builder) Mutate(f, donor *prog.Func, arena *prog.Arena) {
	family := &families[b.Below(len(families))]
	b.start(f, arena, family, rows.Focus{})
	end := f.Insts[len(f.Insts)-1]
	f.Insts = f.Insts[:len(f.Insts)-1]
	b.skipUsedRegisters()
	b.depth = 1
	for range b.Between(1, 3) {
		switch i := b.Below(len(f.Insts)); b.Weighted(4, 3, 2, 2, 2, 1) {
		case 0:
			b.changeConstant()
		case 1:
			b.redo(i, (*Builder).changeSource)
		case 2:
			b.redo(i, (*Builder).changeModifiers)
		case 3:
			b.redo(i, (*Builder).changeOpcode)
		case 4:
			b.disturb(&Family{exec: 40, scc: 40})
		default:
			b.splice(donor)
		}
	}
	b.finish(end)
}

func (b *Builder) skipUsedRegisters() {
	skip := func(r prog.Reg) {
		if r.IsVector() {
			b.nextVGPR = max(b.nextVGPR, min(r.End()-prog.UnitVGPR, endVGPR))
		} else if r.End() <= endSGPR {
			b.nextSGPR = max(b.nextSGPR, r.End())
		}
	}
	for _, r := range b.f.LiveIns {
		skip(r)
	}
	for i := range b.f.Insts {
		skip(b.f.Insts[i].Defs[0].Reg)
		skip(b.f.Insts[i].Defs[1].Reg)
	}
}

// changeConstant gives some immediate a value next to its old one, or a new one.
func (b *Builder) changeConstant() {
	n := len(b.f.Insts)
	start := b.Below(n)
	for k := range n {
		in := &b.f.Insts[(start+k)%n]
		i := slices.IndexFunc(in.Args, func(o prog.Operand) bool { return o.Kind == prog.Imm })
		if i < 0 || !computes(in.Info()) {
			continue
		}
		old := in.Args[i].Imm
		value := choice.Of(b.Dice, b.number(in.Info(), i), b.number(in.Info(), i), old+1, old-1, ^old, old^edge.Bit(b.Dice, 32))
		if in.Args[i].Imm = b.immediate(value, in.Info().Sources[i].Dwords(b.f.Target)).Imm; verify.CheckInst(b.f, in) == "" {
			return
		}
		in.Args[i].Imm = old
	}
}

// redo changes instruction i, and makes it legal again.
func (b *Builder) redo(i int, change func(*Builder, *prog.Inst)) {
	if !computes(b.f.Insts[i].Info()) {
		return
	}
	b.setAside(i)
	change(b, &b.tail[0])
	b.put(&b.tail[0])
	b.f.Insts = append(b.f.Insts, b.tail[1:]...)
}

func (b *Builder) changeSource(in *prog.Inst) {
	if op := in.Info(); len(op.Sources) > 0 {
		i := b.Below(len(op.Sources))
		o := plain(in.Args[i])
		if o.IsReg() && op.Sources[i].Number != prog.LaneMask && b.f.Dwords(o) <= 2 && b.OneIn(3) {
			o = b.hop(o)
		} else {
			o = b.source(op, i)
		}
		o.Mods, o.Sel = in.Args[i].Mods, in.Args[i].Sel
		in.Args[i] = o
	}
}

func (b *Builder) changeModifiers(in *prog.Inst) {
	b.with.modifiers = true
	b.redraft(in, in.Info(), in.Enc)
}

func (b *Builder) changeOpcode(in *prog.Inst) {
	if siblings := b.catalog.siblings[in.Op]; len(siblings) > 0 {
		op := choice.Of(b.Dice, siblings...)
		b.redraft(in, op, b.mostly(op, in.Enc))
	}
}

func (b *Builder) redraft(in *prog.Inst, op *prog.Info, enc prog.Enc) {
	args := in.Args[:len(op.Sources)]
	for i := range args {
		args[i] = plain(args[i])
	}
	defs := in.Defs
	*in = b.draft(op, enc, args...)
	in.Defs = defs
}

// splice appends a run of the donor's instructions, on this function's values.
func (b *Builder) splice(donor *prog.Func) {
	first := b.Below(len(donor.Insts))
	var from, to prog.Operand // the donor's last result, and ours for it
	for _, in := range donor.Insts[first:min(first+3, len(donor.Insts))] {
		op := in.Info()
		if !computes(op) || !in.Exists(b.f.Release, b.f.Target.CPU) || !b.has(in.Op) {
			continue
		}
		theirs := in.Defs[0]
		in.Args, in.Extra, in.Defs = b.arena.Operands(in.Args...), nil, [2]prog.Operand{}
		for i := range in.Args {
			o := &in.Args[i]
			ours := to
			switch {
			case o.Kind == prog.Imm:
				continue
			case o.Kind == prog.Frame:
				ours = b.frame()
			case i < len(op.Sources) && op.Sources[i].Number == prog.LaneMask:
				ours = b.mask()
			case plain(*o) != from:
				ours = b.existing(shape{donor.Dwords(*o), donor.IsVector(*o)})
			}
			ours.Mods, ours.Sel = o.Mods, o.Sel
			*o = ours
		}
		from, to = plain(theirs), b.put(&in)
	}
}
