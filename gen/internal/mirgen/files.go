package mirgen

import (
	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/internal/prog"
)

// This file is about AGPRs and halves of VGPRs. To the rest of the builder both are VGPRs; put moves them where they belong.

var (
	opHalfMove        = prog.MustOp("V_MOV_B16_t16")
	opAccumulatorRead = prog.MustOp("V_ACCVGPR_READ_B32")
	opsAccumulate     = [...]prog.Op{prog.MustOp("V_ACCVGPR_WRITE_B32"), prog.MustOp("V_ACCVGPR_MOV_B32")}
)

// fitFiles moves each vector source to the kind of register that its operand needs.
func (b *Builder) fitFiles(in *prog.Inst) {
	op := in.Info()
	for i := range in.Args {
		var slot prog.Slot // the old value is a plain VGPR
		if i < len(op.Sources) {
			slot = op.Sources[i]
		}
		o := plain(in.Args[i])
		if !b.f.IsVector(o) {
			continue
		}
		switch isAGPR := b.f.MayBeAGPR(o); {
		case slot.Role == prog.Accumulator && (!isAGPR || o.Kind == prog.Virtual && b.f.Values[o.ID].Class != prog.AGPR32):
			o = b.pseudoTo(b.accumulator(1, false), opCopy, o)
		case slot.Role != prog.Accumulator && isAGPR, !b.isEven(o):
			o = b.copy(o, true)
		}
		if op.TakesHalf(slot) {
			o = b.halfOf(o)
		} else {
			o = b.wholeOf(o)
		}
		o.Mods, o.Sel = in.Args[i].Mods, in.Args[i].Sel
		in.Args[i] = o
	}
}

// accumulator returns new AGPRs to write or, if either will do, a virtual register that may also become VGPRs.
func (b *Builder) accumulator(dwords int, either bool) prog.Operand {
	switch {
	case b.f.Allocated:
		o := b.fresh(shape{dwords, true})
		o.Reg.First += prog.UnitAGPR - prog.UnitVGPR
		return o
	case either && dwords <= 2 && b.f.Release >= 14:
		return b.f.NewValue(prog.Value{Class: [...]prog.Class{1: prog.AV32, prog.AV64}[dwords]})
	}
	return b.f.NewValue(prog.Value{Class: [...]prog.Class{1: prog.AGPR32, prog.AReg64, 4: prog.AReg128}[dwords]})
}

// throughAGPR returns a value after a stay in AGPRs, or while it is still there.
func (b *Builder) throughAGPR(o prog.Operand) prog.Operand {
	dwords := b.f.Dwords(o)
	switch op := opsAccumulate[when(b.f.MayBeAGPR(o))]; {
	case dwords == 3:
		return o
	case dwords == 1 && b.has(op) && b.OneIn(3):
		o = b.emit(op.Info(), o)
	case dwords == 1 && !b.f.Allocated && b.OneIn(3):
		low, high := b.virtual(o), b.virtual(b.partner(o))
		low.Place, high.Place = prog.SubReg{Count: 1}, prog.SubReg{First: 1, Count: 1}
		pair := b.pseudoTo(b.accumulator(2, b.OneIn(4)), opSequence, low, high)
		o = b.part(pair, when(b.OneIn(5)), 1)
	default:
		o = b.pseudoTo(b.accumulator(dwords, b.OneIn(4)), opCopy, o)
	}
	switch b.Below(3) {
	case 0:
		return b.copy(o, true)
	case 1:
		if dwords == 1 && b.has(opAccumulatorRead) {
			return b.emit(opAccumulatorRead.Info(), o)
		}
	}
	return o
}

func (b *Builder) anyHalf(o prog.Operand) prog.Operand {
	o.Sub.Half = choice.Of(b.Dice, prog.LowHalf, prog.LowHalf, prog.HighHalf)
	return o
}

// halfRegister returns a new half to write.
func (b *Builder) halfRegister() prog.Operand {
	if b.f.Allocated {
		return b.anyHalf(b.fresh(shape{1, true}))
	}
	return b.f.NewValue(prog.Value{Class: prog.VGPR16})
}

// halfOf returns a VGPR if it is a half, and else one of its halves, in place or as a copy.
func (b *Builder) halfOf(o prog.Operand) prog.Operand {
	switch {
	case b.f.IsHalf(o):
		return o
	case b.OneIn(2):
		return b.pseudoTo(b.halfRegister(), opCopy, b.anyHalf(o))
	}
	return b.anyHalf(o)
}

// wholeOf returns a VGPR unless it is a half, and else a register that has it beside another.
func (b *Builder) wholeOf(o prog.Operand) prog.Operand {
	switch {
	case !b.f.IsHalf(o):
		return o
	case b.f.Allocated:
		o.Sub.Half = 0
		return o
	}
	var other prog.Operand
	switch b.Below(4) {
	case 0:
		other = b.pseudoTo(b.halfRegister(), opImplicitDef)
	case 1:
		other = b.emit(opHalfMove.Info(), b.immediate(b.number(opHalfMove.Info(), 0)&0xffff*uint64(b.Below(2)), 1))
	default:
		other = b.halfOf(b.input(shape{1, true}))
	}
	if o.Kind == prog.Physical {
		o = b.pseudoTo(b.halfRegister(), opCopy, o)
	}
	if other.Kind == prog.Physical {
		other = b.pseudoTo(b.halfRegister(), opCopy, other)
	}
	if o.Place.Half, other.Place.Half = prog.LowHalf, prog.HighHalf; b.OneIn(4) {
		o.Place, other.Place = other.Place, o.Place
	}
	return b.pseudo(opSequence, shape{1, true}, o, other)
}

// throughHalves returns a half of a register, or what a copy makes of it. A scalar stays one.
func (b *Builder) throughHalves(o prog.Operand) prog.Operand {
	switch {
	case b.f.IsVector(o):
		return b.halfOf(o)
	case b.f.Allocated || o.Kind != prog.Virtual:
		return o
	}
	return b.pseudo(opCopy, shape{dwords: 1}, b.anyHalf(o))
}
