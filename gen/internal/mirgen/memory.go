package mirgen

import (
	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/gen/internal/edge"
	"github.com/difftest/difftest/internal/prog"
)

// This file has the idioms of stack addresses, scratch accesses and exports.

// frame returns the address of one of at most two stack objects.
func (b *Builder) frame() prog.Operand {
	if len(b.f.Stack) == 0 || len(b.f.Stack) == 1 && b.OneIn(3) {
		b.f.Stack = append(b.f.Stack, prog.StackObject{Size: 4 << b.Below(5), Align: 4})
	}
	return prog.Operand{Kind: prog.Frame, ID: int32(b.Below(len(b.f.Stack)))}
}

// address computes an address in a stack object, and returns it in a VGPR.
func (b *Builder) address() prog.Operand {
	scalar := !b.OneIn(3)
	op := choice.Of(b.Dice, opAdd, opAddCarry, opOr, opAnd)
	if scalar {
		op = choice.Of(b.Dice, opScalarAdd, opScalarAdd, opScalarAddU, opScalarOr[1], opScalarAnd[1], opScalarMul)
	}
	base := b.frame()
	if b.OneIn(2) {
		base = b.deliver(base, shape{1, !scalar && b.OneIn(2)})
	}
	var offset prog.Operand
	switch k := choice.Of(b.Dice, uint64(4*b.Below(17)), uint64(4*b.Below(17)), edge.Int(b.Dice, 32)); b.Weighted(3, 1, 1) {
	case 0:
		offset = b.immediate(k, 1)
	case 1:
		offset = b.constant(k, shape{1, !scalar})
	default:
		offset = b.word(!scalar)
	}
	if b.OneIn(3) {
		base, offset = offset, base
	}
	sum := b.emit(b.vary(op), base, offset)
	if scalar {
		return b.move(sum, shape{1, true})
	}
	return sum
}

// scratch loads or stores a dword of the stack.
func (b *Builder) scratch() prog.Operand { return b.accessScratch(choice.Of(b.Dice, opLoad, opStore)) }

func (b *Builder) accessScratch(op prog.Op) prog.Operand {
	if b.f.ScratchRsrc.Count == 0 || !b.hasEnc(op.Info(), 0) {
		return b.address()
	}
	var address prog.Operand
	switch b.Weighted(7, 1, 1, 1) {
	case 0:
		address = b.detour(b.move(b.frame(), shape{1, true}))
	case 1:
		address = b.copy(b.move(b.frame(), shape{dwords: 1}), true)
	case 2:
		address = b.address()
	default:
		address = b.word(true)
	}
	descriptor := prog.Register(b.f.ScratchRsrc)
	if b.OneIn(5) {
		descriptor = b.fresh(shape{dwords: 4})
	}
	waveOffset := prog.Immediate(0)
	switch b.Weighted(5, 2, 1, 1, 1) {
	case 1:
		waveOffset = prog.Register(b.f.StackPtr)
	case 2:
		waveOffset = prog.Immediate(int64(4 * b.Between(1, 16)))
	case 3:
		waveOffset = b.input(shape{dwords: 1})
	case 4:
		waveOffset = b.move(prog.Immediate(int64(256*b.Below(3))), shape{dwords: 1})
	}
	offset := b.field(op.Info(), len(op.Info().Sources)-1)
	if op == opLoad {
		return b.emit(op.Info(), address, descriptor, waveOffset, offset)
	}
	data := choice.Of(b.Dice, b.frame(), address, b.existing(shape{1, true}), b.existing(shape{1, true}))
	return b.emit(op.Info(), data, address, descriptor, waveOffset, offset)
}

// export sends four values to a colour target.
func (b *Builder) export() prog.Operand { return b.exportWith(opsExport[b.Below(2)]) }

func (b *Builder) exportWith(op prog.Op) prog.Operand {
	var data [4]prog.Operand
	for i := range data {
		if b.OneIn(3) {
			data[i] = b.constant(edge.Float(b.Dice, 32), shape{1, true})
		} else {
			data[i] = b.existing(shape{1, true})
		}
	}
	number := func(limit int) prog.Operand { return prog.Immediate(int64(b.Below(limit))) }
	return b.emit(op.Info(), number(8), data[0], data[1], data[2], data[3], number(1), number(1), number(16))
}
