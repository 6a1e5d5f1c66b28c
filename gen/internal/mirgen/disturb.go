package mirgen

import (
	"slices"

	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/internal/prog"
)

// disturb puts instructions between those of the idioms: the things that a
// rewrite must look for before it moves, merges or drops one.
func (b *Builder) disturb(family *Family) {
	b.depth = 1
	if b.Percent(family.exec) {
		b.changeLanes()
	}
	if b.Percent(family.scc) {
		b.watchSCC()
	}
	if b.OneIn(6) && slices.ContainsFunc(b.f.Insts, usesMask) {
		b.at(b.Below(len(b.f.Insts)), (*Builder).overwriteVCC)
	}
	if b.OneIn(8) {
		b.at(b.between(), (*Builder).intrude)
	}
	if b.OneIn(10) && len(b.f.Insts) > 0 {
		if def := b.f.Insts[b.Below(len(b.f.Insts))].Defs[0]; def.IsReg() {
			b.results = append(b.results, plain(def))
		}
	}
}

// between returns a place between two instructions, the later ones more often.
func (b *Builder) between() int {
	n := len(b.f.Insts)
	if n < 2 {
		return b.Below(n + 1)
	}
	return max(b.Between(1, n-1), b.Between(1, n-1))
}

// at emits something before instruction i.
func (b *Builder) at(i int, emit func(*Builder)) {
	b.setAside(i)
	emit(b)
	b.resume()
}

func (b *Builder) setAside(i int) {
	b.tail = append(b.tail[:0], b.f.Insts[i:]...)
	b.f.Insts = b.f.Insts[:i]
}

func (b *Builder) resume() { b.f.Insts = append(b.f.Insts, b.tail...) }

// changeLanes writes EXEC in mid-block, as lowered control flow does, and often puts it back.
func (b *Builder) changeLanes() {
	exec := prog.Register(b.f.Target.Exec())
	s := b.maskShape()
	b.setAside(b.between())
	var saved prog.Operand
	restores := b.OneIn(2)
	switch b.Weighted(12, 4*when(restores), 1) {
	case 0:
		if restores {
			saved = b.move(exec, s)
		}
		b.overwrite(b.wholeOrHalf(exec))
	case 1:
		saved = b.emit(b.vary(opSaveAndExec[s.dwords]), b.input(s))
	default:
		b.operate(b.pick(execOp))
	}
	written := len(b.f.Insts)
	b.resume()
	if saved.IsReg() {
		b.setAside(max(b.Between(written, len(b.f.Insts)), b.Between(written, len(b.f.Insts))))
		if b.OneIn(2) {
			b.moveTo(exec, saved)
		} else {
			b.emitTo(exec, opScalarOr[s.dwords].Info(), exec, saved)
		}
		b.resume()
	}
}

// overwrite gives a scalar register another value.
func (b *Builder) overwrite(r prog.Operand) {
	s := b.shapeOf(r)
	switch {
	case r.Reg == b.f.Target.VCC() && b.OneIn(2):
		op := b.pick(vectorCompareOp)
		in := b.draftOn(op, b.encoding(op), prog.Operand{})
		in.Defs[0] = r
		b.put(&in)
	case r.Reg.IsExec() && !b.OneIn(3):
		op := choice.Of(b.Dice, opScalarAnd, opScalarAnd, opScalarOr, opScalarOr, opScalarXor, opScalarAndNot)[s.dwords]
		b.emitTo(r, op.Info(), r, b.input(s))
	case b.OneIn(3):
		b.moveTo(r, prog.Immediate(choice.Of(b.Dice, -1, int64(b.Between(1, 64)))))
	default:
		b.moveTo(r, b.input(s))
	}
}

func (b *Builder) overwriteVCC() { b.overwrite(b.wholeOrHalf(prog.Register(b.f.Target.VCC()))) }

// usesMask reports whether a shorter form of the instruction would need VCC.
func usesMask(in prog.Inst) bool {
	isMask := func(s prog.Slot) bool { return s.Number == prog.LaneMask }
	return slices.ContainsFunc(in.Info().Results, isMask) || slices.ContainsFunc(in.Info().Sources, isMask)
}

// watchSCC reads the SCC that some instruction leaves, where an older one could be mistaken for it.
func (b *Builder) watchSCC() {
	n := len(b.f.Insts)
	start := b.Below(n + 1)
	for k := range n {
		if i := (start + k) % n; b.f.Insts[i].Info().Is(prog.WritesSCC) {
			b.setAside(choice.Of(b.Dice, i+1, i+1, b.Between(i+1, n)))
			b.readSCC()
			b.resume()
			if !b.OneIn(24) {
				b.at(choice.Of(b.Dice, i, i, i, b.Below(i+1)), (*Builder).compareScalars)
			}
			return
		}
	}
}

// intrude emits one instruction that writes or reads what its neighbours may rely on.
func (b *Builder) intrude() {
	physical := b.f.Allocated || b.with.physical
	switch b.Weighted(1, 2, 1, 3, 6*when(physical)) {
	case 0:
		b.overwriteVCC()
	case 1:
		b.produce(sccResultOp, shape{dwords: 1})
	case 2:
		b.readSCC()
	case 3:
		b.use(b.existing(shape{1, !b.OneIn(3)}), anyOp)
	default:
		s := shape{1 + when(b.OneIn(3)), !b.OneIn(3)}
		b.moveTo(b.overlapping(s), b.input(s))
	}
}
