package mirgen

import (
	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/gen/internal/edge"
	"github.com/difftest/difftest/internal/prog"
)

// drawDPP gives an instruction a pattern of lanes that the target has.
func (b *Builder) drawDPP(in *prog.Inst) {
	const everything = 15
	in.DPP = prog.DPP{On: true, ZeroIfNone: !b.OneIn(3), RowMask: everything, BankMask: everything}
	if b.OneIn(5) {
		in.DPP.RowMask = uint8(b.Below(16))
	}
	if b.OneIn(6) {
		in.DPP.BankMask = uint8(b.Below(16))
	}
	in.DPP.Control = uint16(choice.Of(b.Dice, b.Below(0x100), 0x100+b.Below(0x70), 0x130+b.Below(0x30)))
	for !in.DPPControlExists(b.f.Target.CPU) {
		in.DPP.Control = (in.DPP.Control + 1) % 0x170
	}
}

// acrossLanes fetches a value from another lane, and computes on it: a step of a scan or a reduction.
func (b *Builder) acrossLanes() prog.Operand {
	s := shape{1 + when(b.OneIn(10)), true}
	move := opVectorMove[s.dwords].Info()
	if s.dwords == 2 && b.has(opWideMove) && b.OneIn(2) {
		move = opWideMove.Info()
	}
	x := b.value(s)
	in := prog.Inst{Op: move.Op, Enc: move.Encs & prog.E32, Args: b.arena.Operands(x, b.fill(s))}
	b.drawDPP(&in)
	moved := b.put(&in)
	if b.OneIn(12) {
		moved = b.hop(moved)
	}
	var result prog.Operand
	for range 1 + when(b.OneIn(6)) {
		operand := moved
		if s.dwords == 2 && b.OneIn(2) {
			operand = b.anyPart(moved, 1)
		}
		b.depth++
		result = b.use(operand, dppOp)
		b.depth--
	}
	return result
}

// fill returns what a lane gets that has nothing to fetch: mostly what some operation would leave a value alone with.
func (b *Builder) fill(s shape) prog.Operand {
	switch b.Weighted(3, 3, 3, 1) {
	case 0:
		return b.undefined(s)
	case 1:
		return b.move(prog.Immediate(0), s)
	case 2:
		k := choice.Of(b.Dice, 1, edge.Mask(32), edge.Mask(31), 1<<31, edge.Power(0, 32), edge.Int(b.Dice, 32))
		return b.materialize(k, s)
	}
	return b.value(s)
}
