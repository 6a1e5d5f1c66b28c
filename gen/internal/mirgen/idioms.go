package mirgen

import (
	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/gen/internal/edge"
	"github.com/difftest/difftest/internal/prog"
)

// An idiom emits a few instructions that compilers put together, and returns
// their result if they have one. No part of it is fixed: opcodes come from a
// class or give way to siblings, and operands take any route.
type idiom func(*Builder) prog.Operand

// one is the idiom of a single instruction of the class.
func one(c class) idiom { return func(b *Builder) prog.Operand { return b.operate(b.pick(c)) } }

// clamp limits a float to [0, 1], as max(x, x) with the clamp bit.
func (b *Builder) clamp() prog.Operand {
	op := b.vary(b.pick(maxOp).Op)
	x := b.floatFor(op)
	in := b.draft(op, b.mostly(op, prog.E64), x, b.sameOrNear(x))
	b.thinOut(&in)
	if b.form(&in).Clamp && !b.OneIn(20) {
		in.Flags |= prog.Clamp
	}
	return b.put(&in)
}

// scale multiplies a float by a small power of two, or adds it to itself.
func (b *Builder) scale() prog.Operand {
	doubling := b.OneIn(3)
	op := b.vary(b.pick([...]class{multiplyOp, addOp}[when(doubling)]).Op)
	x := b.floatFor(op)
	y := b.sameOrNear(x)
	if !doubling {
		y = b.factor(op.Sources[0])
	}
	if b.OneIn(2) {
		x, y = y, x
	}
	in := b.draft(op, b.mostly(op, prog.E64), x, y)
	b.thinOut(&in)
	if in.Flags |= prog.NSZ; b.OneIn(6) {
		in.Flags &^= prog.NSZ
	}
	result := b.put(&in)
	if b.OneIn(10) { // scalings and clamps stack
		b.results = append(b.results, b.use(result, choice.Of(b.Dice, maxOp, multiplyOp)))
	}
	return result
}

func (b *Builder) factor(s prog.Slot) prog.Operand {
	width := int(s.Bits)
	if b.OneIn(16) {
		width = choice.Of(b.Dice, 16, 32)
	}
	k := edge.Power(choice.Of(b.Dice, -1, 1, 2), width)
	if b.OneIn(10) {
		k = choice.Of(b.Dice, k|1<<(width-1), edge.Power(b.Between(-2, 3), width))
	}
	dwords := s.Dwords(b.f.Target)
	if prog.IsInline(k, int(s.Bits)) && b.Percent(60) {
		return b.immediate(k, dwords)
	}
	return b.constant(k, shape{dwords, b.OneIn(2)})
}

// thinOut drops most modifiers of an idiom's own instruction: one at a time is what slips past a guard.
func (b *Builder) thinOut(in *prog.Inst) {
	kept := b.Below(len(in.Args) + 1)
	if kept != len(in.Args) {
		in.Omod, in.Flags = prog.NoOmod, in.Flags&^prog.Clamp
	}
	for i := range in.Args {
		if i != kept && b.Percent(75) {
			in.Args[i].Mods = prog.OpSelHi * prog.Mods(when(in.Info().Unit == prog.Packed))
		}
	}
}

// floatFor returns the result of an instruction that could take an output modifier, mostly of the type that op reads.
func (b *Builder) floatFor(op *prog.Info) prog.Operand {
	s := op.Sources[0]
	want := shape{s.Dwords(b.f.Target), true}
	c := [...]class{float16Op, float32Op, float64Op}[s.Bits/32]
	switch {
	case b.depth == 0 && b.OneIn(12):
		b.depth++
		inner := choice.Of(b.Dice, (*Builder).clamp, (*Builder).scale)(b)
		b.depth--
		return b.reshape(inner, want)
	case b.OneIn(4):
		c = modifiableOp
	case s.Packed:
		c = packedFloatOp
	}
	producer := b.pick(c)
	modifiers := b.with.modifiers
	b.with.modifiers = modifiers && b.OneIn(2)
	b.depth++
	in := b.draftOn(producer, b.mostly(producer, b.encodingWithModifiers()), prog.Operand{})
	b.depth--
	b.with.modifiers = modifiers
	if b.OneIn(5) { // the modifier may be taken already
		form := b.form(&in)
		b.decorateResult(&in, &form)
	}
	x := b.reshape(b.put(&in), want)
	if b.OneIn(5) {
		return b.detour(x)
	}
	return x
}

func (b *Builder) encodingWithModifiers() prog.Enc {
	if b.with.sdwa && b.OneIn(2) {
		return prog.SDWA
	}
	return prog.E64
}

// sameOrNear returns x, or something that is easily mistaken for it.
func (b *Builder) sameOrNear(x prog.Operand) prog.Operand {
	if x.IsReg() && (b.OneIn(12) || x.Sub.Count != 0 && b.OneIn(2)) {
		return b.partner(x)
	}
	return x
}

// choose selects between two values that are often the same.
func (b *Builder) choose() prog.Operand {
	op := opSelect.Info()
	var x, y prog.Operand
	if b.OneIn(2) {
		k := b.number(op, 0)
		x, y = b.constant(k, shape{1, b.OneIn(2)}), b.constant(b.constants.Or(b.Dice, k, 32), shape{1, true})
	} else {
		x = b.word(true)
		y = choice.Of(b.Dice, b.sameOrNear(x), b.existing(shape{1, true}))
	}
	op = b.vary(opSelect)
	in := b.draft(op, b.mostlyLong(op), x, y, b.mask())
	return b.put(&in)
}

// addWide adds or subtracts 64 bits in two halves.
func (b *Builder) addWide() prog.Operand {
	var operand prog.Operand
	if b.f.Pass == prog.PeepholeSDWA {
		operand = b.extract(b.word(true))
	}
	op := b.pick(carryOp)
	low := b.draftOn(op, b.mostly(op, prog.E64), operand)
	b.put(&low)
	carry := plain(low.Defs[1])
	if len(b.f.Insts) == 0 || b.f.Insts[len(b.f.Insts)-1].Defs != low.Defs {
		carry = b.mask()
	}
	next := b.pick(carryInOp)
	if b.OneIn(6) {
		next = opSelect.Info()
	}
	b.depth++
	x, y := b.source(next, 0), b.source(next, 1)
	b.depth--
	high := b.draft(next, b.mostly(next, prog.E64), x, y, carry)
	return b.put(&high)
}

// multiplyAdd is a multiply-add in which any operand may be a literal.
func (b *Builder) multiplyAdd() prog.Operand {
	op := b.pick(multiplyAddOp)
	var args [maxSources]prog.Operand
	for i, s := range op.Sources {
		if s.Role == prog.Constant || b.OneIn(2) {
			args[i] = b.source(op, i)
		} else {
			args[i] = b.constantFor(op, i)
		}
	}
	return b.emit(op, args[:len(op.Sources)]...)
}

// readLane makes a scalar of a VGPR that often holds one already.
func (b *Builder) readLane() prog.Operand {
	var x prog.Operand
	switch vgpr := (shape{1, true}); b.Below(3) {
	case 0:
		x = b.materialize(edge.Int(b.Dice, 32), vgpr)
	case 1:
		x = b.move(b.word(false), vgpr)
	default:
		x = b.word(true)
	}
	result := b.use(b.detour(x), laneOp)
	if b.OneIn(3) {
		return b.use(result, anyOp)
	}
	return result
}

// load puts a constant into a register.
func (b *Builder) load() prog.Operand {
	s := shape{1 + when(b.OneIn(5)), b.OneIn(2)}
	if s.dwords == 1 && b.OneIn(2) {
		return b.materialize(edge.Shortenable(b.Dice), s)
	}
	return b.detour(b.materialize(b.number(opScalarMove[s.dwords].Info(), 0), s))
}

// update combines a scalar register with a literal, mostly in place.
func (b *Builder) update() prog.Operand {
	op := b.pick(scalarBinaryOp)
	if op.Sources[0].Role != prog.Any || op.Sources[1].Role != prog.Any || hasSource(op, 64) {
		return b.operate(op)
	}
	x, k := b.word(false), b.immediate(edge.Shortenable(b.Dice), 1)
	in := b.draft(op, 0, x, k)
	if b.OneIn(5) {
		in.Args[0], in.Args[1] = k, x
	}
	if len(op.Results) == 0 {
		b.put(&in)
		return b.readSCC()
	}
	if x.Kind == prog.Physical && x.Reg.First < endSGPR && op.Results[0].Bits == 32 && b.OneIn(2) {
		in.Defs[0] = prog.Register(x.Reg)
	}
	return b.put(&in)
}

// shuffle sends a value through copies and tuples, then uses it once or twice.
func (b *Builder) shuffle() prog.Operand {
	s := shape{1 + when(b.OneIn(3)), b.OneIn(2)}
	var first prog.Operand
	if b.OneIn(2) {
		first = b.value(s)
	} else {
		first = b.materialize(b.number(opScalarMove[s.dwords].Info(), 0), s)
	}
	var result prog.Operand
	for range 1 + when(b.OneIn(3)) {
		result = first
		for range b.Between(1, 3) {
			if b.OneIn(3) {
				result = b.copy(result, b.OneIn(2))
			} else {
				result = b.hop(result)
			}
		}
		if b.OneIn(4) && b.f.Dwords(result) > 1 {
			result = b.copy(b.anyPart(result, 1), b.OneIn(2))
		}
		if b.OneIn(8) {
			result = b.moveTo(b.fresh(b.shapeOf(result)), result)
		}
		if b.Percent(60) {
			result = b.use(result, anyOp)
		}
	}
	return result
}

// rotate exchanges two registers through a third.
func (b *Builder) rotate() prog.Operand {
	s := shape{choice.Of(b.Dice, 1, 1, 1, 1, 2, 2, 2, 4), !b.OneIn(12)}
	regs := [...]prog.Operand{b.fresh(s), b.fresh(s), b.fresh(s)}
	if b.OneIn(5) {
		regs[b.Below(3)] = b.overlapping(s)
	}
	if b.with.realHalves && s == (shape{1, true}) && b.OneIn(2) {
		regs = [...]prog.Operand{b.anyHalf(regs[0]), b.anyHalf(regs[b.Below(2)]), b.anyHalf(regs[2])}
	}
	x, y, temporary := regs[0], regs[1], regs[2]
	if b.OneIn(2) {
		x, y = y, x
	}
	step := func(dst, src prog.Operand) {
		dst, src = b.sameOrShifted(dst), b.sameOrShifted(src)
		switch {
		case b.OneIn(24):
			b.moveTo(b.overlapping(s), src)
		case b.f.IsHalf(dst) && b.OneIn(2):
			b.moveTo(dst, src)
		case s == shape{1, true} && b.OneIn(2) || b.f.IsHalf(dst):
			op := b.vary([...]prog.Op{opVectorMove[1], opHalfMove}[when(b.f.IsHalf(dst))])
			in := b.draft(op, b.mostly(op, prog.E32), src)
			in.Defs[0] = dst
			b.put(&in)
		default:
			b.moveTo(dst, src)
		}
	}
	step(temporary, x)
	step(x, y)
	step(y, temporary)
	return y
}

// sameOrShifted returns a physical tuple of VGPRs, or one that overlaps it in part.
func (b *Builder) sameOrShifted(o prog.Operand) prog.Operand {
	if o.Reg.IsVector() && o.Reg.Count > 1 && b.OneIn(6) && !b.f.Target.Has(prog.UnifiedAGPRs) {
		o.Reg.First = max(o.Reg.First+1-2*uint16(b.Below(2)), prog.UnitVGPR)
	}
	return o
}

// test compares a scalar result with a constant, and selects by the outcome.
func (b *Builder) test() prog.Operand {
	s := shape{dwords: 1 + when(b.OneIn(4))}
	bit := edge.Bit(b.Dice, 32*s.dwords)
	if b.OneIn(8) {
		bit = edge.Int(b.Dice, 32*s.dwords)
	}
	x := b.flagged(s, bit)
	k := choice.Of(b.Dice, 0, 0, 0, 0, 0, bit, bit, choice.Of(b.Dice, 1, bit-1, edge.Int(b.Dice, 32)))
	op := choice.Of(b.Dice, opCompareOther[s.dwords], opCompareOther[s.dwords], opCompareEqual[s.dwords]).Info()
	if s.dwords == 1 && b.OneIn(3) {
		if op = b.pick(scalarCompareOp); op.Sources[0].Bits == 64 {
			x = b.reshape(x, shape{dwords: 2})
		}
	}
	var y prog.Operand
	switch second := op.Sources[1]; {
	case second.Role == prog.Constant && second.Number == prog.Signed:
		y = prog.Immediate(int64(int16(k)))
	case second.Role == prog.Constant:
		y = prog.Immediate(int64(uint16(k)))
	case k <= edge.Mask(31) && b.OneIn(2):
		y = prog.Immediate(int64(k))
	default:
		y = b.constant(k, shape{dwords: second.Dwords(b.f.Target)})
	}
	if op.Sources[0] == op.Sources[1] && b.OneIn(10) {
		x, y = y, x
	}
	b.emit(op, x, y)
	return b.readSCC()
}

// flagged returns a scalar whose instruction also tells, through SCC, something about it.
func (b *Builder) flagged(s shape, bit uint64) prog.Operand {
	if b.depth == 0 && b.OneIn(8) { // a test of 64 bits by halves, or of one half
		b.depth++
		pair := b.flagged(shape{dwords: 2}, bit)
		b.depth--
		if s.dwords == 2 || b.OneIn(3) {
			return b.anyPart(pair, s.dwords)
		}
		first := b.Below(2)
		low, high := b.part(pair, first, 1), b.part(pair, choice.Of(b.Dice, 1-first, 1-first, 1-first, first), 1)
		if !b.OneIn(4) {
			low, high = b.copy(low, false), b.copy(high, false)
		}
		return b.emit(b.vary(opScalarOr[1]), low, high)
	}
	switch b.Weighted(5, 2, 3) {
	case 0:
		x, y := b.value(s), b.constant(bit, s)
		if b.OneIn(3) {
			x, y = y, x
		}
		return b.emit(b.vary(opScalarAnd[s.dwords]), x, y)
	case 1:
		x, y := b.constant(choice.Of(b.Dice, 1, ^uint64(0), bit), s), b.constant(choice.Of(b.Dice, 0, 0, 0, 0, bit), s)
		if b.OneIn(4) {
			x, y = y, x
		}
		return b.emit(b.vary(opScalarSelect[s.dwords]), x, y)
	}
	return b.produce(sccResultOp, s)
}

// compareScalars sets SCC by the inputs.
func (b *Builder) compareScalars() {
	x := b.existing(shape{dwords: 1})
	b.emit(choice.Of(b.Dice, opCompareEqual[1], opCompareOther[1]).Info(), x, prog.Immediate(int64(b.Below(2))))
}

// readSCC returns a value that depends on SCC.
func (b *Builder) readSCC() prog.Operand {
	if b.OneIn(8) && b.depth < 2 {
		return b.produce(sccReaderOp, shape{dwords: 1})
	}
	return b.emit(opScalarSelect[1].Info(), prog.Immediate(int64(b.Between(1, 8))), prog.Immediate(0))
}

// preserve saves a special register or sets it, does some work, and writes it again.
func (b *Builder) preserve() prog.Operand {
	r := b.special()
	s := b.shapeOf(r)
	var kept prog.Operand
	if r.Reg.IsExec() && !b.OneIn(4) {
		kept = b.move(r, s)
	} else {
		kept = b.scalarSetting(s)
		b.moveTo(r, kept)
		if b.OneIn(2) {
			kept = b.move(r, s)
		}
	}
	if !b.OneIn(4) {
		b.overwrite(b.overlap(r))
	}
	if b.OneIn(2) {
		b.results = append(b.results, b.move(r, s))
	}
	if b.OneIn(3) {
		b.produce(vector32Op, shape{1, true})
	}
	if b.OneIn(8) {
		kept = b.sameOrNear(kept)
	}
	b.moveTo(r, kept)
	if r.Reg.IsExec() {
		return b.copy(b.overlap(r), false)
	}
	return r
}

// overlap returns a special register again, or the whole or a half that it shares bits with.
func (b *Builder) overlap(r prog.Operand) prog.Operand {
	for _, whole := range [...]prog.Reg{b.f.Target.Exec(), b.f.Target.VCC()} {
		if whole.Overlaps(r.Reg) && b.OneIn(2) {
			r = prog.Register(whole)
			if b.OneIn(2) || b.f.Dwords(r) == 2 && b.OneIn(2) {
				return b.anyPart(r, 1)
			}
		}
	}
	return r
}

// scalarSetting returns what a special register is set to.
func (b *Builder) scalarSetting(s shape) prog.Operand {
	if b.OneIn(3) {
		return prog.Immediate(choice.Of(b.Dice, -1, -1, 1, int64(b.Between(1, 64))))
	}
	return b.value(s)
}
