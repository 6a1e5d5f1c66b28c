package mirgen

import (
	"slices"

	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/internal/prog"
)

// This file has the idiom of plain loads and stores.

var opAddWithCarry = prog.MustOp("V_ADDC_U32")

// pointer is the registers that accesses take their address from: one of each shape that an opcode may ask for.
type pointer struct{ narrow, wide, scalar prog.Operand }

func (p *pointer) part(s prog.Slot) *prog.Operand {
	switch {
	case s.Role == prog.ScalarOnly:
		return &p.scalar
	case s.Bits == 64:
		return &p.wide
	}
	return &p.narrow
}

func offsetsOf(op *prog.Info) (n int) {
	for _, s := range op.Sources {
		n += when(s.Role == prog.Constant)
	}
	return n
}

// accesses reads and writes a few neighbouring elements, some through another pointer that may be the same.
func (b *Builder) accesses() prog.Operand {
	space := choice.Of(b.Dice, prog.LocalSpace, prog.LocalSpace, prog.GlobalSpace, prog.GlobalSpace, prog.ConstantSpace)
	urn := &b.catalog.accesses[space]
	op := urn.Draw(b.Dice)
	if focus := b.focus.Op.Info(); focus.Space != 0 {
		op, urn = focus, &b.catalog.accesses[focus.Space]
	}
	size := 4 * op.AccessedDwords()
	stride, start := size, choice.Of(b.Dice, 0, 0, 4*b.Below(8), size*b.Below(300))
	if op.Space != prog.ConstantSpace && b.OneIn(2) {
		stride *= choice.Of(b.Dice, 2, 64, b.Between(1, 300), 64*b.Between(1, 64))
	}
	var pointers [2]pointer
	var result prog.Operand
	count, computed := b.Between(2, 4), op.Space == prog.GlobalSpace && b.OneIn(3)
	first, step, dwords := b.Below(count), choice.Of(b.Dice, 1, 1, count-1), 0
	for i := range count {
		this, p, offset := op, &pointers[0], start+(first+i*step)%count*stride
		if i > 0 && b.OneIn(4) {
			this, p = urn.Draw(b.Dice), &pointers[b.Below(2)]
			offset = choice.Of(b.Dice, offset, start+b.Below(count)*stride, start+4*b.Below(4))
		}
		if dwords += this.AccessedDwords(); dwords >= 8 && this.Space == prog.ConstantSpace { // a longer load has no row
			break
		}
		if b.complete(p, this); computed && slices.Contains(this.Sources, prog.Slot{Number: prog.Unsigned, Bits: 64, Role: prog.VectorOnly}) {
			p, offset = &pointer{wide: b.advance(p.wide, offset)}, choice.Of(b.Dice, 0, 0, 0, 0, 0, 4)
		}
		result = b.access(this, p, offset)
	}
	return result
}

func (b *Builder) newPointer(op *prog.Info) *pointer {
	p := new(pointer)
	b.complete(p, op)
	return p
}

// complete gives a pointer the registers that the opcode needs. Two pointers may be parts of one tuple.
func (b *Builder) complete(p *pointer, op *prog.Info) {
	for _, s := range op.Sources {
		want := shape{s.Dwords(b.f.Target), s.Role != prog.ScalarOnly}
		switch o := p.part(s); {
		case s.Number != prog.Unsigned || s.Role == prog.Constant || o.IsReg():
		case b.with.subregs:
			*o = b.anyPart(b.existing(shape{2 * want.dwords, want.vector}), want.dwords)
		case !want.vector:
			*o = b.inputOf(want, prog.SGPR64)
		default:
			*o = b.input(want)
		}
	}
}

// advance adds a constant to a 64-bit address, in two halves.
func (b *Builder) advance(address prog.Operand, by int) prog.Operand {
	if b.OneIn(6) {
		by = -by
	}
	constant := func(k int) prog.Operand {
		if prog.IsInlineInt(int64(k)) && !b.OneIn(4) {
			return prog.Immediate(int64(k))
		}
		return b.move(prog.Immediate(int64(k)), shape{dwords: 1})
	}
	low := b.draft(b.vary(opAddCarry), prog.E64, b.part(address, 0, 1), constant(by))
	sum := b.put(&low)
	if !low.Defs[1].IsReg() || b.f.Insts[len(b.f.Insts)-1].Defs != low.Defs {
		return address
	}
	high := b.draft(b.vary(opAddWithCarry), prog.E64, b.part(address, 1, 1), constant(by>>32), plain(low.Defs[1]))
	return b.sequence(sum, b.reshape(b.put(&high), shape{1, true}))
}

// access emits a load or a store at so many bytes from the pointer, or as near as its fields reach.
func (b *Builder) access(op *prog.Info, p *pointer, offset int) prog.Operand {
	var args [maxSources + 1]prog.Operand
	for i, s := range op.Sources {
		switch {
		case s.Role == prog.Constant:
			reach := 1 << min(op.OffsetBits(s, b.f.Target.CPU)-when(s.Number == prog.Signed), 16)
			args[i] = prog.Immediate(int64(offset / int(op.OffsetUnit) % reach))
			offset += int(op.OffsetUnit)
		case s.Number == prog.Unsigned:
			args[i] = *p.part(s)
		case b.OneIn(4):
			args[i] = b.existing(shape{s.Dwords(b.f.Target), true})
		default:
			args[i] = b.input(shape{s.Dwords(b.f.Target), true})
		}
	}
	in := b.draft(op, 0, args[:len(op.Sources)]...)
	if result := b.put(&in); b.f.Dwords(result) != 3 {
		return result
	}
	return prog.Operand{}
}
