package kernelgen

import (
	"strconv"

	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/internal/prog/module"
)

// typ is an integer or a float, or a vector of them.
type typ struct {
	kind module.Kind
	bits int // of an element
	n    int // 0 for a scalar
}

var (
	i1, i8, i16, i32, i64 = integer(1), integer(8), integer(16), integer(32), integer(64)

	f16, bf16 = typ{kind: module.Half, bits: 16}, typ{kind: module.BFloat, bits: 16}
	f32, f64  = typ{kind: module.Float, bits: 32}, typ{kind: module.Double, bits: 64}
)

func integer(bits int) typ { return typ{kind: module.Int, bits: bits} }

func (t typ) isInt() bool   { return t.kind == module.Int }
func (t typ) isFloat() bool { return t.kind >= module.Half }
func (t typ) isBool() bool  { return t.bits == 1 }
func (t typ) lanes() int    { return max(t.n, 1) }
func (t typ) width() int    { return t.lanes() * t.bits }
func (t typ) bytes() int    { return (t.width() + 7) / 8 }
func (t typ) dwords() int   { return t.lanes() * ((t.bits + 31) / 32) }
func (t typ) scalar() typ   { return t.times(0) }

// times returns the vector of n of t's elements.
func (t typ) times(n int) typ { return typ{t.kind, t.bits, n} }

// of returns the type with t's shape and other elements.
func (t typ) of(element typ) typ { return element.times(t.n) }

// asInt returns the integer type with t's shape and width.
func (t typ) asInt() typ { return t.of(integer(t.bits)) }

// passedAs returns the type in which a case takes or returns a value. The selectors have no common way to pass a vector
// whose elements end within a second dword or a later one, so only calls within a module do that.
func (t typ) passedAs() typ {
	if t.n > 0 && t.bits > 32 {
		t.bits = module.AlignUp(t.bits, 32)
	}
	return t
}

// fillsBytes reports whether any bytes in memory are a value of the type.
func (t typ) fillsBytes() bool { return t.bits%8 == 0 && t.bits&(t.bits-1) == 0 }

func (t typ) String() string {
	switch {
	case t.n > 0:
		return "<" + strconv.Itoa(t.n) + " x " + t.scalar().String() + ">"
	case t.isInt():
		return "i" + strconv.Itoa(t.bits)
	}
	return [...]string{"half", "bfloat", "float", "double"}[t.kind-module.Half]
}

// suffix returns the type as it stands in an intrinsic's name.
func (t typ) suffix() string {
	text := strconv.Itoa(t.bits)
	switch {
	case t.isInt():
		text = "i" + text
	case t.kind == module.BFloat:
		text = "bf" + text
	default:
		text = "f" + text
	}
	if t.n > 0 {
		return "v" + strconv.Itoa(t.n) + text
	}
	return text
}

// commonInt and commonFloat draw an element type whatever the case's features are.
func (b *builder) commonInt() typ { return choice.Of(b.Dice, i32, i32, i32, i64, i64, i16, i16, i8) }

func (b *builder) commonFloat() typ {
	if b.has(bfloats) && b.OneIn(2) {
		return bf16
	}
	return choice.Of(b.Dice, f32, f32, f32, f16, f16, f64)
}

func (b *builder) newInt() typ {
	if !b.has(oddWidths) || b.OneIn(3) {
		return b.commonInt()
	}
	return integer(choice.Of(b.Dice, 1, 2, 4, 24, 48, 96, 128, 128, b.Between(2, 31), b.Between(2, 31), b.Between(33, 63), b.Between(33, 63), b.Between(65, 127)))
}

// anInt and aFloat draw an element type, mostly one that the case has already.
func (b *builder) anInt() typ {
	if b.OneIn(4) {
		return b.newInt()
	}
	return choice.Of(b.Dice, b.ints[:]...)
}

func (b *builder) aFloat() typ {
	if b.OneIn(4) {
		return b.commonFloat()
	}
	return choice.Of(b.Dice, b.floats[:]...)
}

func (b *builder) anElement() typ {
	if b.Percent(b.floatShare) {
		return b.aFloat()
	}
	return b.anInt()
}

// aLength draws the length of a vector. Each element costs instructions, so wide ones come in short vectors.
func (b *builder) aLength(element typ) int {
	n := choice.Of(b.Dice, 2, 2, 2, 2, 2, 2, 2, 3, 3, 4, 4, 4, 4, 1, 5, 6, 8, 8, 16)
	return min(n, max(256/element.bits, 2))
}

func (b *builder) aType() typ {
	t := b.anElement()
	if b.has(vectors) && !b.OneIn(3) {
		return t.times(b.aLength(t))
	}
	return t
}

// aMemoryType draws a type of at most so many bytes that any bytes are a value of.
func (b *builder) aMemoryType(bytes int) typ {
	for range 4 {
		if t := b.aType(); t.fillsBytes() && t.bytes() <= bytes {
			return t
		}
	}
	if bytes < 4 {
		return i8
	}
	return i32
}

// sameWidth draws another type that t can be cast to, if it finds one.
func (b *builder) sameWidth(t typ) (typ, bool) {
	for range 6 {
		element := choice.Of(b.Dice, b.anElement(), b.commonFloat(), i8, i16, i32, integer(min(t.width(), 128)))
		n := t.width() / element.bits
		if n*element.bits != t.width() || n > 16 || element.isBool() && n > 8 {
			continue
		}
		if n == 1 {
			n = 0
		}
		if other := element.times(n); other != t {
			return other, true
		}
	}
	return t, false
}
