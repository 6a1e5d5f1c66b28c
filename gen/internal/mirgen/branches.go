package mirgen

import (
	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/internal/prog"
)

// This file has the idioms of control flow as it is after register allocation.

var (
	opsBranch = [...]prog.Op{
		prog.MustOp("S_CBRANCH_EXECZ"), prog.MustOp("S_CBRANCH_EXECNZ"), prog.MustOp("S_CBRANCH_VCCZ"), prog.MustOp("S_CBRANCH_VCCNZ"),
		prog.MustOp("S_CBRANCH_SCC0"), prog.MustOp("S_CBRANCH_SCC1"), prog.MustOp("S_BRANCH"),
	}
	opLabel      = prog.MustOp("bb")
	opSaveOrExec = bySize("S_OR_SAVEEXEC_B32", "S_OR_SAVEEXEC_B64")
)

// logic returns the scalar opcode on lane masks, or now and then another.
func (b *Builder) logic(ops [3]prog.Op) *prog.Info {
	op := ops[b.f.Target.MaskDwords()].Info()
	for tries := 16 * when(b.OneIn(3)); tries > 0; tries-- {
		if other := choice.Of(b.Dice, b.catalog.siblings[op.Op]...); other.Is(prog.WritesSCC) && other.Sources[len(other.Sources)-1].Number == prog.Raw {
			return other
		}
	}
	return op
}

// combine emits logic on two masks, in either order.
func (b *Builder) combine(dst prog.Operand, ops [3]prog.Op, x, y prog.Operand) prog.Operand {
	if b.OneIn(4) {
		x, y = y, x
	}
	return b.emitTo(dst, b.logic(ops), x, y)
}

// maskLanes starts a divergent "if": it saves EXEC, and narrows it by way of a register.
func (b *Builder) maskLanes() prog.Operand {
	exec, s := prog.Register(b.f.Target.Exec()), b.maskShape()
	condition := b.mask()
	saved := b.move(exec, s)
	narrowed := b.combine(choice.Of(b.Dice, b.fresh(s), b.fresh(s), b.fresh(s), saved), opScalarAnd, choice.Of(b.Dice, saved, saved, saved, exec), condition)
	if b.OneIn(3) { // the lanes of the "else"
		saved = b.combine(choice.Of(b.Dice, saved, b.fresh(s)), opScalarXor, narrowed, saved)
	}
	b.moveTo(exec, narrowed)
	if !b.OneIn(4) {
		b.results = append(b.results, saved)
	}
	return prog.Operand{}
}

// compareAndMask narrows EXEC to the lanes in which a compare holds.
func (b *Builder) compareAndMask() prog.Operand {
	op := b.pick(vectorCompareOp)
	b.depth++
	compare := b.draftOn(op, b.mostly(op, prog.E64), prog.Operand{})
	b.depth--
	condition := b.put(&compare)
	b.results = append(b.results, b.emit(b.vary(opSaveAndExec[b.f.Target.MaskDwords()]), condition))
	return prog.Operand{}
}

// otherLanes goes from the "then" of a divergent "if" to its "else".
func (b *Builder) otherLanes() prog.Operand {
	exec := prog.Register(b.f.Target.Exec())
	saved := b.emit(b.vary(opSaveOrExec[b.f.Target.MaskDwords()]), b.mask())
	b.combine(exec, opScalarXor, exec, saved)
	b.results = append(b.results, saved)
	return prog.Operand{}
}

// uniformCondition puts the active lanes of a mask in VCC, for a branch of the whole wave.
func (b *Builder) uniformCondition() prog.Operand {
	s := b.maskShape()
	var condition prog.Operand
	switch k := choice.Of(b.Dice, 0, 0, ^uint64(0), ^uint64(0), 1); b.Weighted(4, 1, 1) {
	case 0:
		condition = b.constant(k, s)
	case 1:
		condition = b.moveTo(prog.Register(b.f.Target.VCC()), choice.Of(b.Dice, prog.Immediate(int64(k)), b.mask()))
	default:
		condition = b.mask()
	}
	b.combine(prog.Register(b.f.Target.VCC()), choice.Of(b.Dice, opScalarAnd, opScalarAndNot), prog.Register(b.f.Target.Exec()), condition)
	b.branch = opsBranch[2+b.Below(2)]
	return prog.Operand{}
}

// skip ends a case with a branch over a few instructions.
func (b *Builder) skip() {
	op := b.branch.Info()
	if b.OneIn(12) && b.branch != b.focus.Op {
		op = choice.Of(b.Dice, opsBranch[:]...).Info()
	}
	if len(op.Sources) == 0 {
		b.pseudoTo(prog.Operand{}, op.Op)
	} else {
		if op.Condition(b.f.Target) == prog.SCC() && !b.sccWritten() {
			b.compareScalars()
		}
		b.pseudoTo(prog.Operand{}, op.Op, prog.Register(op.Condition(b.f.Target)))
	}
	b.depth = 2
	for range b.Between(1, 2) {
		if op := b.pick(choice.Of(b.Dice, vector32Op, vector32Op, vector32Op, scalar32Op)); op.Unit != prog.Memory {
			b.operate(op)
		}
	}
	b.pseudoTo(prog.Operand{}, opLabel)
	// Without a look at EXEC, the lanes that it leaves out would not be seen.
	b.results = append(b.results, b.move(prog.Register(b.f.Target.Exec()), b.maskShape()))
}
