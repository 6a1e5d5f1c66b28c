package mirgen

import (
	"math/bits"

	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/gen/internal/edge"
	"github.com/difftest/difftest/internal/prog"
)

// maxSources is the most operands that an opcode with no idiom of its own has.
const maxSources = 4

// operate emits an opcode on operands of every kind, constants above all.
func (b *Builder) operate(op *prog.Info) prog.Operand { return b.operateOn(op, prog.Operand{}) }

// use emits an opcode of the class that reads the value, if one has room for it.
func (b *Builder) use(value prog.Operand, c class) prog.Operand {
	op := b.pick(c)
	for try := 0; b.placeFor(op, value) < 0 && try < 6; try++ {
		op = b.pick(c)
	}
	return b.operateOn(op, value)
}

// placeFor returns a source of the opcode that can take the register, or -1.
func (b *Builder) placeFor(op *prog.Info, value prog.Operand) int {
	if !value.IsReg() {
		return -1
	}
	start := b.Below(len(op.Sources) + 1)
	for n := range op.Sources {
		i := (start + n) % len(op.Sources)
		s := op.Sources[i]
		scalar := op.Unit == prog.SALU || s.Role == prog.ScalarOnly || s.Number == prog.LaneMask
		if s.Role != prog.Constant && s.Dwords(b.f.Target) == b.f.Dwords(value) && (!scalar || !b.f.IsVector(value)) {
			return i
		}
	}
	return -1
}

// operateOn is operate with one operand given, if value is a register.
func (b *Builder) operateOn(op *prog.Info, value prog.Operand) prog.Operand {
	in := b.draftOn(op, b.encoding(op), value)
	result := b.put(&in)
	if len(op.Results) == 0 && op.Is(prog.WritesSCC) {
		return b.readSCC()
	}
	return result
}

func (b *Builder) draftOn(op *prog.Info, enc prog.Enc, value prog.Operand) prog.Inst {
	var args [maxSources]prog.Operand
	given := b.placeFor(op, value)
	// The instruction at the root has a constant more often than not; those around it seldom do.
	constant := -1
	if b.depth == 0 && given < 0 && b.Percent(70) {
		constant = b.Below(max(len(op.Sources), 1))
	}
	for i, s := range op.Sources {
		switch {
		case i == given:
			args[i] = value
		case i == constant && s.Role != prog.Constant && s.Number != prog.LaneMask:
			args[i] = b.constantFor(op, i)
		case i > 0 && b.OneIn(12) && s.Role != prog.Constant && b.f.Dwords(args[i-1]) == s.Dwords(b.f.Target) && s.Number != prog.LaneMask:
			args[i] = args[i-1]
		default:
			args[i] = b.source(op, i)
		}
	}
	return b.draft(op, enc, args[:len(op.Sources)]...)
}

// source returns any operand for source i of the opcode.
func (b *Builder) source(op *prog.Info, i int) prog.Operand {
	switch s := op.Sources[i]; {
	case s.Role == prog.Constant:
		return b.field(op, i)
	case s.Number == prog.LaneMask:
		return b.mask()
	case b.Percent(28 - 14*min(b.depth, 1)):
		return b.constantFor(op, i)
	}
	return b.value(b.shapeFor(op, i, 15))
}

// shapeFor draws the bank of a source, with that percentage of SGPRs where both are allowed.
func (b *Builder) shapeFor(op *prog.Info, i, scalarShare int) shape {
	s := op.Sources[i]
	scalar := op.Unit == prog.SALU || s.Role == prog.ScalarOnly || b.Percent(scalarShare)
	return shape{s.Dwords(b.f.Target), !scalar}
}

// word returns a 32-bit register that need not hold a constant.
func (b *Builder) word(vector bool) prog.Operand { return b.value(shape{1, vector}) }

// value returns a register: an input, an earlier value, or the result of new instructions.
func (b *Builder) value(s shape) prog.Operand {
	if b.with.undef && b.OneIn(4) {
		return b.undefined(s)
	}
	if b.with.subregs && s.dwords <= 2 && b.OneIn(4) {
		wider := shape{choice.Of(b.Dice, 2*s.dwords, 2*s.dwords, 4), s.vector}
		return b.anyPart(b.existing(wider), s.dwords)
	}
	switch b.Weighted(68, 18, 14*when(b.depth == 0 && s.dwords <= 2)) {
	case 0:
		return b.detour(b.input(s))
	case 1:
		return b.existing(s)
	}
	return b.detour(b.produce([...]class{scalar32Op, scalar64Op, vector32Op, vector64Op}[2*when(s.vector)+s.dwords-1], s))
}

// produce returns the result of an opcode of the class, cut or widened to that shape.
func (b *Builder) produce(c class, s shape) prog.Operand {
	b.depth++
	result := b.operate(b.pick(c))
	b.depth--
	return b.reshape(result, s)
}

func (b *Builder) reshape(o prog.Operand, s shape) prog.Operand {
	switch has := b.shapeOf(o); {
	case !o.IsReg() || has.vector && !s.vector:
		return b.input(s)
	case has.dwords < s.dwords:
		o = b.sequence(o, b.word(has.vector))
	default:
		o = b.anyPart(o, s.dwords)
	}
	if s.vector && !b.f.IsVector(o) {
		return b.copy(o, true)
	}
	return o
}

func (b *Builder) undefined(s shape) prog.Operand {
	if b.OneIn(2) {
		return b.pseudo(opImplicitDef, s)
	}
	o := b.register(s, s.class())
	o.Marks = prog.MarkUndef
	return o
}

// mask returns a lane mask.
func (b *Builder) mask() prog.Operand {
	s := b.maskShape()
	switch b.Weighted(5, 3*when(b.depth < 2), 1, 1) {
	case 0:
		return b.inputOf(s, b.f.Target.MaskClass())
	case 1:
		return b.produce(vectorCompareOp, s)
	case 2:
		return b.existing(s)
	}
	k := prog.Immediate(choice.Of(b.Dice, 0, -1, int64(b.Below(64))))
	return b.moveTo(b.register(s, b.f.Target.MaskClass()), choice.Of(b.Dice, k, k, prog.Register(b.f.Target.Exec())))
}

// field returns an immediate that is part of the instruction.
func (b *Builder) field(op *prog.Info, i int) prog.Operand {
	s := op.Sources[i]
	if op.Meaning == prog.MeansMove && op.Unit == prog.VALU {
		return b.immediate(edge.Inline(b.Dice, int(s.Bits)), s.Dwords(b.f.Target))
	}
	if op.Unit == prog.Memory {
		return prog.Immediate(int64(choice.Of(b.Dice, 0, 0, 4, 4*b.Below(64), 1<<s.Bits-4)))
	}
	k := b.number(op, i) & edge.Mask(int(s.Bits))
	if s.Number == prog.Signed {
		k = edge.SignExtend(k, int(s.Bits))
	}
	return prog.Immediate(int64(k))
}

// constantFor returns a constant that suits source i of the opcode.
func (b *Builder) constantFor(op *prog.Info, i int) prog.Operand {
	s := b.shapeFor(op, i, 55)
	if b.with.frames && s.dwords == 1 && b.OneIn(2) {
		return b.deliver(b.frame(), s)
	}
	return b.constant(b.number(op, i), s)
}

// number draws the bits of a register that feeds source i of the opcode.
func (b *Builder) number(op *prog.Info, i int) uint64 {
	s := op.Sources[i]
	width := 32 * s.Dwords(b.f.Target)
	if b.OneIn(10) { // meant for another type
		s = prog.Slot{Number: choice.Of(b.Dice, prog.Raw, prog.Floating), Bits: choice.Of[uint8](b.Dice, 16, 32, uint8(width))}
	}
	var k uint64
	switch {
	case s.Packed && s.Bits == 32:
		k = choice.Of(b.Dice, edge.Float(b.Dice, 32), edge.Inline(b.Dice, 32)) & edge.Mask(32)
		k = choice.Of(b.Dice, k, k<<32|k, k<<32|k, k<<32, edge.Float(b.Dice, 32)<<32|k, edge.Inline(b.Dice, 64))
	case s.Packed || s.Bits == 16 && op.Is(prog.HasOpSel) && b.OneIn(2):
		k = edge.Pair(b.Dice, s.IsFloat())
	case s.Bits >= 16 && b.OneIn(8):
		k = edge.Inline(b.Dice, int(s.Bits))
	case s.Bits == 64 && b.OneIn(2): // a literal has 32 bits, and either half may take them
		half := choice.Of(b.Dice, edge.Int(b.Dice, 32), edge.Float(b.Dice, 64)>>32, edge.Float(b.Dice, 32))
		k = choice.Of(b.Dice, half, half, edge.SignExtend(half, 32), half<<32, half<<32|half)
	case s.IsFloat():
		k = edge.Float(b.Dice, int(s.Bits))
	default:
		k = edge.AimOf(op.Op, i).Draw(b.Dice, int(s.Bits), int(op.Sources[when(op.Is(prog.Reversed))].Bits))
	}
	if s.Bits == 16 && !s.Packed && b.OneIn(3) { // the half that the operand should ignore
		k |= choice.Of(b.Dice, edge.SignExtend(k, 16), k<<16, edge.Int(b.Dice, 16)<<16)
	}
	return b.constants.Or(b.Dice, k&edge.Mask(width), width)
}

// immediate spells a constant; 32 bits are written signed or unsigned.
func (b *Builder) immediate(k uint64, dwords int) prog.Operand {
	if dwords == 1 {
		if k &= edge.Mask(32); k > edge.Mask(31) && !b.OneIn(5) {
			k = edge.SignExtend(k, 32)
		}
	}
	return prog.Immediate(int64(k))
}

// constant returns k, as an immediate or in a register.
func (b *Builder) constant(k uint64, s shape) prog.Operand {
	// Until registers are allocated, compilers keep most literals in moves.
	literal := !prog.IsInline(k, 32*s.dwords)
	fits := !literal || (s.dwords == 1 || k <= edge.Mask(31)) && (b.f.Allocated || b.OneIn(4))
	if fits && b.Percent(b.with.direct) {
		return b.immediate(k, s.dwords)
	}
	return b.detour(b.materialize(k, s))
}

// small returns a constant of an idiom, in either bank.
func (b *Builder) small(k uint64) prog.Operand {
	if b.OneIn(16) {
		k = choice.Of(b.Dice, k+1, k-1, k+8, k+32, k|1<<16, edge.Int(b.Dice, 32))
	}
	return b.constant(k, shape{1, b.OneIn(3)})
}

// deliver returns a stack address, as it is or in a register.
func (b *Builder) deliver(o prog.Operand, s shape) prog.Operand {
	if b.Percent(b.with.direct) {
		return o
	}
	return b.detour(b.moveTo(b.register(s, s.class()), o))
}

// materialize returns a register that holds k, or the half next to k.
func (b *Builder) materialize(k uint64, s shape) prog.Operand {
	switch {
	case s.dwords == 1 && (b.with.halves && !b.OneIn(3) || b.with.subregs && b.Percent(45)):
		k &= edge.Mask(32)
		wide := choice.Of(b.Dice, k, k, edge.SignExtend(k, 32), edge.Inline(b.Dice, 64), edge.Inline(b.Dice, 64))
		if b.OneIn(3) {
			other := edge.Int(b.Dice, 32)
			wide = choice.Of(b.Dice, k<<32, k<<32|other, other<<32|k)
		}
		return b.anyPart(b.materializePair(wide, s.vector), 1)
	case s.dwords == 2:
		return b.materializePair(k, s.vector)
	case b.OneIn(9):
		return b.disguise(k, s)
	}
	return b.move(b.immediate(k, 1), s)
}

func (b *Builder) move(o prog.Operand, s shape) prog.Operand {
	return b.moveTo(b.register(s, s.class()), o)
}

func (b *Builder) materializePair(k uint64, vector bool) prog.Operand {
	oneMove := vector || b.has(opWideLiteral) || k <= edge.Mask(32) || prog.IsInline(k, 64)
	if oneMove && (b.with.halves || !b.OneIn(4)) {
		return b.move(b.immediate(k, 2), shape{2, vector})
	}
	low := b.move(b.immediate(k, 1), shape{1, vector})
	if k>>32 == k&edge.Mask(32) && b.OneIn(2) {
		return b.sequence(low, low)
	}
	return b.sequence(low, b.move(b.immediate(k>>32, 1), shape{1, vector && !b.OneIn(4)}))
}

// disguise makes k by one of the other opcodes that compilers use for constants.
func (b *Builder) disguise(k uint64, s shape) prog.Operand {
	switch b.Below(3) {
	case 0:
		return b.emit([...]prog.Op{opScalarNot[1], opNot}[when(s.vector)].Info(), b.immediate(^k, 1))
	case 1:
		reversed := uint64(bits.Reverse32(uint32(k)))
		return b.emit([...]prog.Op{opScalarReverse[1], opReverse}[when(s.vector)].Info(), b.immediate(reversed, 1))
	}
	if s.vector {
		return b.emit(opVectorMove[1].Info(), b.immediate(k, 1))
	}
	return b.emit(opShortMove.Info(), prog.Immediate(int64(int16(k))))
}

// detour passes a register through copies and tuples. It stays in its bank.
func (b *Builder) detour(o prog.Operand) prog.Operand {
	for steps := 0; steps < 3 && (b.with.detours || b.with.subregs && steps == 0 && b.OneIn(2)) && b.OneIn(2); steps++ {
		o = b.hop(o)
	}
	return o
}

func (b *Builder) hop(o prog.Operand) prog.Operand {
	s := b.shapeOf(o)
	switch {
	case b.with.agprs && s.vector && !b.OneIn(3):
		return b.throughAGPR(o)
	case b.with.realHalves && s.dwords == 1 && b.OneIn(2):
		return b.throughHalves(o)
	case s.dwords > 2 || b.OneIn(2+2*when(b.with.subregs)):
		return b.move(o, s)
	case s.dwords == 2 && b.OneIn(3):
		return b.insert(o, b.partner(b.anyPart(o, 1)))
	case s.dwords == 2 && b.OneIn(2):
		return b.sequence(b.anyPart(o, 1), b.anyPart(o, 1))
	}
	parts, place := [2]prog.Operand{}, b.Below(2)
	parts[place], parts[1-place] = o, b.partner(o)
	tuple := b.sequence(parts[0], parts[1])
	if b.OneIn(5) {
		tuple = b.copy(tuple, false)
	}
	if b.OneIn(6) {
		place = 1 - place
	}
	return b.part(tuple, place*s.dwords, s.dwords)
}

// partner returns a register to stand beside o in a tuple.
func (b *Builder) partner(o prog.Operand) prog.Operand {
	s := b.shapeOf(o)
	switch b.Below(4) {
	case 0:
		return b.existing(s)
	case 1:
		return b.move(b.immediate(edge.Int(b.Dice, 32), s.dwords), s)
	}
	if o.Kind == prog.Virtual && o.Sub.Count != 0 {
		o.Sub = prog.SubReg{}
		return b.anyPart(o, s.dwords)
	}
	return o
}

// sequence returns the tuple of two registers of one size.
func (b *Builder) sequence(low, high prog.Operand) prog.Operand {
	n := b.f.Dwords(low)
	s := shape{2 * n, b.f.IsVector(low) || b.f.IsVector(high)}
	if b.f.Allocated {
		tuple := b.fresh(s)
		b.moveTo(b.part(tuple, 0, n), low)
		b.moveTo(b.part(tuple, n, n), high)
		return tuple
	}
	low, high = b.virtual(low), b.virtual(high)
	low.Place, high.Place = prog.SubReg{Count: uint8(n)}, prog.SubReg{First: uint8(n), Count: uint8(n)}
	if b.OneIn(6) {
		low, high = high, low
	}
	return b.pseudo(opSequence, s, low, high)
}

// insert returns the pair with one of its halves replaced.
func (b *Builder) insert(pair, half prog.Operand) prog.Operand {
	if b.f.Allocated {
		return b.sequence(half, b.anyPart(pair, 1))
	}
	pair, half = b.virtual(pair), b.virtual(half)
	half.Place = prog.SubReg{First: uint8(b.Below(2)), Count: 1}
	return b.pseudo(opInsert, b.shapeOf(pair), pair, half)
}

// virtual returns the value in a virtual register, as the tuple pseudos need it.
func (b *Builder) virtual(o prog.Operand) prog.Operand {
	if o.Kind == prog.Virtual {
		return o
	}
	return b.pseudoTo(b.f.NewValue(prog.Value{Class: b.shapeOf(o).class()}), opCopy, o)
}
