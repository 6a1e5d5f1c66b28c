package mirgen

import (
	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/internal/prog"
)

// This file has the idioms that work on bytes and halves of a register.

// extract returns a byte or a half of x, by a shift, a mask or a bit-field instruction.
func (b *Builder) extract(x prog.Operand) prog.Operand {
	switch b.Weighted(3, 3*when(b.has(opShiftLeft16)), 3, 4) {
	case 0:
		return b.emitSimply(b.vary(opsShiftRight[b.Below(2)]), b.small(choice.Of[uint64](b.Dice, 16, 16, 24)), x)
	case 1:
		return b.emitSimply(b.vary(opsShiftRight16[b.Below(2)]), b.small(8), x)
	case 2:
		return b.lowPart(x)
	}
	low, width := prog.Sel(b.Weighted(1, 4, 4, 4, 4, 4, 4)).Field()
	return b.emit(b.vary(opsField[b.Below(2)]), x, b.small(uint64(low)), b.small(uint64(width)))
}

// lowPart masks off all but the low half or byte of x.
func (b *Builder) lowPart(x prog.Operand) prog.Operand {
	k := b.small(choice.Of[uint64](b.Dice, 0xffff, 0xffff, 0xff))
	if b.OneIn(4) {
		k, x = x, k
	}
	return b.emitSimply(b.vary(opAnd), k, x)
}

// place shifts x into an upper byte or half.
func (b *Builder) place(x prog.Operand) prog.Operand {
	if b.has(opShiftLeft16) && b.OneIn(3) {
		return b.emitSimply(b.vary(opShiftLeft16), b.small(8), x)
	}
	return b.emitSimply(b.vary(opShiftLeft), b.small(choice.Of[uint64](b.Dice, 16, 16, 24)), x)
}

// emitSimply is emit that seldom takes the SDWA form, which hides an idiom.
func (b *Builder) emitSimply(op *prog.Info, args ...prog.Operand) prog.Operand {
	in := b.draft(op, b.mostly(op, choice.Of(b.Dice, prog.E32, prog.E64)), args...)
	return b.put(&in)
}

// widen zero-extends the result of a 16-bit instruction, or a value that comes from elsewhere.
func (b *Builder) widen() prog.Operand {
	if b.OneIn(3) {
		return b.lowPart(b.word(true))
	}
	return b.lowPart(b.detour(b.produce(halfOp, shape{1, true})))
}

// narrowSource computes on a part of a register.
func (b *Builder) narrowSource() prog.Operand {
	x := b.word(!b.OneIn(10))
	part := b.extract(x)
	if b.OneIn(8) {
		part = b.extract(part)
	}
	result := b.compute(part)
	if b.OneIn(8) {
		b.compute(part)
	}
	return result
}

// compute emits an instruction that could select its operands, and that reads part if that is a register.
func (b *Builder) compute(part prog.Operand) prog.Operand {
	op := b.pick(sdwaOp)
	if b.OneIn(10) {
		op = choice.Of(b.Dice, opSelect, opAddCarry, opOr, opVectorMove[1]).Info()
	}
	b.depth++
	in := b.draftOn(op, b.encoding(op), part)
	b.depth--
	if other := &in.Args[b.Below(len(in.Args))]; b.OneIn(5) && b.shapeOf(*other) == (shape{1, true}) {
		second := b.extract(plain(*other))
		second.Mods, second.Sel = other.Mods, other.Sel
		*other = second
	}
	if in.DstUnused == prog.Preserve && part.IsReg() && b.OneIn(2) {
		var args [maxSources]prog.Operand
		n := copy(args[:], in.Args)
		args[b.Below(min(n, 2))], args[n] = b.word(true), part
		in.Args = b.arena.Operands(args[:n+1]...)
	}
	return b.put(&in)
}

// narrowResult computes a value and shifts it into a part of a register.
func (b *Builder) narrowResult() prog.Operand {
	var part prog.Operand
	if b.OneIn(4) {
		part = b.extract(b.word(true))
	}
	return b.place(b.reshape(b.compute(part), shape{1, true}))
}

// pack joins two results that each fill a part of a register.
func (b *Builder) pack() prog.Operand {
	high := prog.Sel(b.Weighted(0, 1, 1, 1, 1, 2, 4))
	low := prog.Sel(b.Weighted(0, 2, 1, 1, 1, 4, 2))
	if b.OneIn(8) {
		return b.emit(b.vary(opShiftOr), b.word(true), b.small(16), b.placed(low))
	}
	return b.emitSimply(b.vary(opOr), b.placed(high), b.placed(low))
}

// placed returns a result that is zero outside the selection, or close to that.
func (b *Builder) placed(sel prog.Sel) prog.Operand {
	op := b.pick(sdwaOp)
	switch {
	case writesVGPR(op) && b.hasEnc(op, prog.SDWA) && !b.OneIn(4):
	case sel == prog.Word0 || sel == prog.Byte0:
		return b.widen()
	default:
		return b.narrowResult()
	}
	b.depth++
	in := b.draftOn(op, prog.SDWA, prog.Operand{})
	b.depth--
	in.DstSel, in.DstUnused = sel, prog.Unused(b.Weighted(30, 9, 1))
	return b.put(&in)
}
