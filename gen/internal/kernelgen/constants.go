package kernelgen

import (
	"math"
	"math/big"
	"strings"

	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/gen/internal/edge"
	"github.com/difftest/difftest/internal/prog/draft"
	"github.com/difftest/difftest/internal/prog/module"
)

// elementText spells a scalar of at most 64 bits.
func elementText(t typ, bits uint64) string { return draft.Spelling(t.kind, t.bits, bits) }

// constantOf returns the constant whose elements the function spells.
func constantOf(t typ, element func(i int) string) value {
	if t.n == 0 {
		return value{typ: t, text: element(0)}
	}
	elements, prefix := make([]string, t.n), t.scalar().String()+" "
	for i := range elements {
		elements[i] = prefix + element(i)
	}
	return value{typ: t, text: "<" + strings.Join(elements, ", ") + ">"}
}

func splatText(t typ, text string) value { return constantOf(t, func(int) string { return text }) }

// number returns an integer, or a vector of it.
func number(t typ, k int) value { return splatText(t, elementText(t, uint64(k))) }

// mask returns so many ones, from a bit on.
func mask(t typ, length, from int) value {
	length = max(min(length, t.bits-from), 0)
	if t.bits <= 64 {
		return splatText(t, elementText(t, (1<<length-1)<<from))
	}
	one := big.NewInt(1)
	k := new(big.Int).Lsh(one, uint(length))
	return splatText(t, k.Lsh(k.Sub(k, one), uint(from)).String())
}

// float returns a float that every format holds exactly.
func float(t typ, x float64) value {
	bits := uint64(math.Float32bits(float32(x)))
	switch t.kind {
	case module.Half:
		if magnitude := bits &^ (1 << 31); magnitude != 0 {
			bits = bits>>31<<15 | min((magnitude-112<<23)>>13, 0x7c00)
		} else {
			bits >>= 16
		}
	case module.BFloat:
		bits >>= 16
	case module.Double:
		bits = math.Float64bits(x)
	default:
	}
	return splatText(t, elementText(t, bits))
}

// undefined returns a value that stands where none is read.
func (b *builder) undefined(t typ) value {
	if b.Release < 12 {
		return value{typ: t, text: "undef"}
	}
	return value{typ: t, text: "poison"}
}

// drawn returns a constant whose elements are one draw, or several.
func (b *builder) drawn(t typ, draw func() string) value {
	if t.n == 0 || b.OneIn(2) {
		return splatText(t, draw())
	}
	return constantOf(t, func(int) string { return draw() })
}

func (b *builder) constant(t typ) value { return b.aimed(t, edge.Plain, t.bits) }

// aimed returns a constant for an operand that has a role, and acts on a value of so many bits.
func (b *builder) aimed(t typ, aim edge.Aim, about int) value {
	var own traits
	v := b.drawn(t, func() string {
		switch {
		case t.n > 1 && b.has(poison) && b.allows(loose) && b.OneIn(8):
			own = loose
			return choice.Of(b.Dice, "undef", b.undefined(t).text)
		case t.kind == module.BFloat:
			return elementText(t, b.seen.Or(b.Dice, edge.Float(b.Dice, 32)>>16, 16))
		case t.isFloat():
			return elementText(t, b.seen.Or(b.Dice, edge.Float(b.Dice, t.bits), t.bits))
		case t.bits > 64 && b.OneIn(2):
			k := new(big.Int).SetUint64(edge.Int(b.Dice, t.bits-64))
			return k.Or(k.Lsh(k, 64), new(big.Int).SetUint64(edge.Int(b.Dice, 64))).String()
		case t.bits == 64 && b.OneIn(4): // each half goes to a register of its own
			return elementText(t, edge.Int(b.Dice, 32)<<32|edge.Int(b.Dice, 32))
		}
		width := min(t.bits, 64)
		return elementText(t, b.seen.Or(b.Dice, aim.Draw(b.Dice, width, about), width))
	})
	return v.with(own)
}

// fieldWidth draws a number of bits, from 1 to the type's, next to those that instructions are made for.
func (b *builder) fieldWidth(t typ) int {
	k := choice.Of(b.Dice, 8, 8, 16, 16, 24, 24, 32, t.bits/2, b.Between(1, t.bits)) + choice.Of(b.Dice, 0, 0, 0, 0, 0, -1, 1)
	if k < 1 || k >= t.bits {
		return b.Between(1, max(t.bits-1, 1))
	}
	return k
}

// bitPosition draws a number below the type's width.
func (b *builder) bitPosition(t typ) int {
	return choice.Of(b.Dice, b.fieldWidth(t), t.bits-b.fieldWidth(t), b.Below(t.bits), b.Below(5), t.bits-1) % t.bits
}

// byteMask returns a constant whose bytes are all ones or all zeros.
func (b *builder) byteMask(t typ) value {
	var k uint64
	for range 8 {
		k = k<<8 | 0xff*uint64(b.Below(2))
	}
	return splatText(t, elementText(t, k))
}
