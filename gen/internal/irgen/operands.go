package irgen

import (
	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/gen/internal/edge"
	"github.com/difftest/difftest/internal/prog"
)

// parameter returns a new parameter, of which an attribute may tell something.
func (b *Builder) parameter(t prog.Type) prog.Operand {
	var attrs prog.Attrs
	switch {
	case !b.with.attributes || b.OneIn(4):
	case b.OneIn(4) && t.Elem != 1:
		attrs.InReg = true
	case t.Elem.IsFloat() && b.f.Release >= prog.NoFPClassSince:
		if attrs.NoFPClass = uint16(edge.Classes(b.Dice)); attrs.NoFPClass == 0x3ff {
			attrs.NoFPClass = 0
		}
	case t.Elem.IsInt() && t.Elem > 1 && b.f.Release >= prog.RangeSince:
		attrs.Lo = uint64(choice.Of(b.Dice, 0, 0, 1, -b.Below(128))) & edge.Mask(t.Elem.Bits())
		attrs.Hi = uint64(choice.Of(b.Dice, 2, 32, 64, b.Between(2, 127)))
	default:
		attrs.NoUndef = true
	}
	return b.parameterWith(t, attrs)
}

func (b *Builder) parameterWith(t prog.Type, attrs prog.Attrs) prog.Operand {
	o := b.f.NewValue(prog.Value{Type: t, Attrs: attrs})
	b.params = append(b.params, o.ID)
	return o
}

// existing returns an earlier value of that type, or else a new parameter.
func (b *Builder) existing(t prog.Type) prog.Operand {
	count := len(b.params) + len(b.f.Insts)
	start := b.Below(count + 1)
	for n := range count {
		var o prog.Operand
		if i := (start + n) % count; i < len(b.params) {
			o = prog.Operand{Kind: prog.Virtual, ID: b.params[i], Type: b.f.Values[b.params[i]].Type}
		} else {
			o = b.f.Insts[i-len(b.params)].Defs[0]
		}
		if o.Type == t {
			return o
		}
	}
	return b.parameter(t)
}

func (b *Builder) undefined(t prog.Type) prog.Operand {
	if b.f.Release >= prog.PoisonSince && b.OneIn(4) {
		return prog.Operand{Kind: prog.Poison, Type: t}
	}
	return prog.Operand{Kind: prog.Undef, Type: t}
}

// constant returns a constant of type t that suits source i of the signature.
func (b *Builder) constant(s signature, i int, t prog.Type) prog.Operand {
	first := b.number(s, i, t.Elem)
	if t.Lanes == 0 {
		return first
	}
	start, splat := len(b.f.Elems), b.OneIn(2)
	for lane := range t.Len() {
		switch {
		case b.with.undef && b.OneIn(4):
			b.f.Elems = append(b.f.Elems, b.undefined(first.Type))
		case splat || lane == 0:
			b.f.Elems = append(b.f.Elems, first)
		default:
			b.f.Elems = append(b.f.Elems, b.number(s, i, t.Elem))
		}
	}
	return prog.Operand{Kind: prog.Aggregate, Type: t, ID: int32(start)}
}

func (b *Builder) number(s signature, i int, elem prog.Scalar) prog.Operand {
	width := elem.Bits()
	var k uint64
	switch {
	case !elem.IsFloat():
		about := width
		if s.t != 0 {
			about = s.t.Bits()
		}
		k = edge.AimOf(s.op.Op, i).Draw(b.Dice, width, about)
	case s.op.Op == opFloatCompare && b.OneIn(2): // the tests of sign and class
		k = choice.Of(b.Dice, 0, 0, 0, edge.Infinity(width), edge.Infinity(width), edge.Power(0, width)) | uint64(when(b.OneIn(4)))<<(width-1)
	default:
		k = edge.Float(b.Dice, width)
	}
	return prog.Const(elem.Type(), b.constants.Or(b.Dice, k, width))
}

// divisor returns a constant by which no division is undefined.
func (b *Builder) divisor(t prog.Type) prog.Operand {
	k := prog.Const(t.Elem.Type(), uint64(choice.Of(b.Dice, 2, 3, 4, 7, 64, -2, -5)))
	if t.Lanes == 0 {
		return k
	}
	start := len(b.f.Elems)
	for range t.Len() {
		b.f.Elems = append(b.f.Elems, k)
	}
	return prog.Operand{Kind: prog.Aggregate, Type: t, ID: int32(start)}
}

// uniform returns a value that is the same in every lane.
func (b *Builder) uniform(s signature, i int, t prog.Type) prog.Operand {
	switch b.Weighted(4, 2, 2*when(t == prog.Int(32))) {
	case 0:
		return b.constant(s, i, t)
	case 1:
		return b.parameterWith(t, prog.Attrs{InReg: true})
	}
	return b.emit(prog.Inst{Op: opReadFirstLane}, t, b.existing(t))
}

// compute returns the result of new instructions, as an operand of user.
func (b *Builder) compute(user *prog.Info, t prog.Type, maker *signature) prog.Operand {
	b.depth++
	defer func() { b.depth-- }()
	if t.Lanes != 0 && b.OneIn(3) {
		return b.assemble(t)
	}
	makers := &b.catalog.makers[t.Elem]
	if feeders := b.catalog.feeders[user.Op]; feeders != nil && !feeders[t.Elem].Empty() && b.OneIn(2) {
		makers = &feeders[t.Elem]
	} else if cores := &b.catalog.coreMakers[t.Elem]; !cores.Empty() && b.OneIn(4) {
		makers = cores
	}
	if makers.Empty() {
		return b.parameter(t)
	}
	if !b.makes(*maker, t) || b.OneIn(3) {
		*maker = makers.Draw(b.Dice)
	}
	if !b.makes(*maker, t) {
		return b.parameter(t)
	}
	result := b.call(*maker, t.Lanes, prog.Operand{})
	if result.Type != t { // the other field of a struct
		b.observe(result)
		return b.existing(t)
	}
	return result
}

func (b *Builder) makes(s signature, t prog.Type) bool {
	return s.op != nil && (t.Lanes == 0 || s.op.Vectors) && s.typeOf(s.op.Results[0], t.Lanes).Field(0) == t
}

// assemble returns a vector that is made from scalars.
func (b *Builder) assemble(t prog.Type) prog.Operand {
	switch {
	case t == prog.Type{Elem: prog.Half, Lanes: 2} && b.OneIn(2):
		return b.call(signature{op: opPackHalves.Info()}, 0, prog.Operand{})
	case b.OneIn(3):
		return b.shuffle(b.existing(t))
	}
	return b.insert(choice.Of(b.Dice, b.undefined, b.existing)(t), b.existing(t.Elem.Type()))
}

// takeApart returns something made from the lanes of a vector.
func (b *Builder) takeApart(vector prog.Operand) prog.Operand {
	switch bits := vector.Type.Len() * vector.Type.Elem.Bits(); {
	case b.OneIn(4):
		return b.shuffle(vector)
	case b.OneIn(4) && (bits == 32 || bits == 64):
		return b.emit(prog.Inst{Op: opBitcast}, prog.Int(bits), vector)
	}
	return b.element(vector)
}

func (b *Builder) lane(limit int) prog.Operand {
	return prog.Const(prog.Int(32), uint64(b.Below(limit)))
}

func (b *Builder) element(vector prog.Operand) prog.Operand {
	return b.emit(prog.Inst{Op: opExtractElement}, vector.Type.Elem.Type(), vector, b.lane(vector.Type.Len()))
}

func (b *Builder) insert(vector, element prog.Operand) prog.Operand {
	return b.emit(prog.Inst{Op: opInsertElement}, vector.Type, vector, element, b.lane(vector.Type.Len()))
}

func (b *Builder) shuffle(vector prog.Operand) prog.Operand {
	t, other := vector.Type, b.existing(vector.Type)
	mask := prog.Operand{Kind: prog.Aggregate, Type: t.With(32), ID: int32(len(b.f.Elems))}
	for range t.Len() {
		b.f.Elems = append(b.f.Elems, b.lane(2*t.Len()))
	}
	return b.emit(prog.Inst{Op: opShuffle}, t, vector, other, mask)
}
