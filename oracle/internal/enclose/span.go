// Package enclose holds sets of floats: all that an operation with more than one right answer may give.
package enclose

import (
	"math"
	"math/bits"

	"github.com/difftest/difftest/internal/prog/module"
)

// Format is a binary float format.
type Format struct{ Bits, Fraction uint8 }

// Sign returns the sign bit.
func (f Format) Sign() uint64 { return 1 << (f.Bits - 1) }

// All returns every bit of the format.
func (f Format) All() uint64 { return f.Sign()<<1 - 1 }

// Inf returns positive infinity.
func (f Format) Inf() uint64 { return (f.Sign() - 1) &^ (f.MinNormal() - 1) }

// MinNormal returns the smallest normal number.
func (f Format) MinNormal() uint64 { return 1 << f.Fraction }

// Quiet returns the bit that makes a NaN quiet.
func (f Format) Quiet() uint64 { return f.MinNormal() >> 1 }

// Bias returns the exponent field of 1.0.
func (f Format) Bias() int { return int(f.Inf() >> f.Fraction >> 1) }

// IsNaN reports whether x is a NaN.
func (f Format) IsNaN(x uint64) bool { return x&^f.Sign() > f.Inf() }

// Key numbers the floats that are not NaN in their order, with -0 at -1 and +0 at 0.
func (f Format) Key(x uint64) int64 {
	if x&f.Sign() != 0 {
		return ^int64(x &^ f.Sign())
	}
	return int64(x)
}

// At is the inverse of Key.
func (f Format) At(key int64) uint64 {
	if key < 0 {
		return uint64(^key) | f.Sign()
	}
	return uint64(key)
}

// Value returns the number that x stands for.
func (f Format) Value(x uint64) float64 {
	magnitude := x &^ f.Sign()
	exponent, fraction := int(magnitude>>f.Fraction), magnitude%f.MinNormal()
	value := math.Inf(1)
	switch {
	case f.IsNaN(x):
		return math.NaN()
	case exponent == 0:
		value = math.Ldexp(float64(fraction), 1-f.Bias()-int(f.Fraction))
	case magnitude < f.Inf():
		value = math.Ldexp(float64(fraction|f.MinNormal()), exponent-f.Bias()-int(f.Fraction))
	}
	if x != magnitude {
		return -value
	}
	return value
}

// Cut returns the float next to a number on the side of zero, or infinity for one that is out of range.
func (f Format) Cut(value float64) uint64 {
	var sign uint64
	if math.Signbit(value) {
		sign, value = f.Sign(), -value
	}
	_, exponent := math.Frexp(value)
	switch exponent = max(exponent-1+f.Bias(), 1); {
	case math.IsNaN(value):
		return f.Inf() | f.Quiet()
	case value == 0:
		return sign
	case math.IsInf(value, 0) || exponent > 2*f.Bias():
		return sign | f.Inf()
	}
	return sign | (uint64(exponent-1)<<f.Fraction + uint64(math.Ldexp(value, f.Bias()+int(f.Fraction)-exponent)))
}

// Span is the floats whose keys run from Lo to Hi, and perhaps NaNs.
type Span struct {
	Lo, Hi int64
	// NaN adds the quiet NaNs, and Signalling the others.
	NaN, Signalling bool
}

// Empty returns the span of no float.
func Empty() Span { return Span{Lo: math.MaxInt64, Hi: math.MinInt64} }

// Everything returns the span of every float.
func (f Format) Everything() Span { return Span{^int64(f.Inf()), int64(f.Inf()), true, true} }

// HasNumbers reports whether the span holds more than NaNs.
func (s Span) HasNumbers() bool { return s.Lo <= s.Hi }

// Meets reports whether the span holds any key from lo to hi.
func (s Span) Meets(lo, hi int64) bool { return max(s.Lo, lo) <= min(s.Hi, hi) }

// Add puts a float into the span.
func (s *Span) Add(f Format, x uint64) {
	if f.IsNaN(x) {
		s.NaN = true
		return
	}
	s.AddKey(f.Key(x))
}

// AddKey puts the float with that key into the span.
func (s *Span) AddKey(key int64) { s.Lo, s.Hi = min(s.Lo, key), max(s.Hi, key) }

// Has reports whether the span holds x.
func (s Span) Has(f Format, x uint64) bool {
	if f.IsNaN(x) {
		return s.Signalling || s.NaN && x&f.Quiet() != 0
	}
	return s.Meets(f.Key(x), f.Key(x))
}

// Of returns a span that holds x with any choice of its unknown bits.
func (f Format) Of(x, unknown uint64) Span {
	s, inf := Empty(), f.Inf()
	least, most := x&^unknown&^f.Sign(), (x|unknown)&^f.Sign()
	if most > inf {
		s.NaN, s.Signalling = most&f.Quiet() != 0, least&f.Quiet() == 0
	}
	if least > inf {
		return s
	}
	for _, sign := range [...]uint64{x &^ unknown & f.Sign(), (x | unknown) & f.Sign()} {
		s.Add(f, sign|least)
		s.Add(f, sign|min(most, inf))
	}
	return s
}

// Unknown returns the bits that are not the same in all floats of the span, among which is x.
func (s Span) Unknown(f Format, x uint64) uint64 {
	var unknown uint64
	if s.HasNumbers() {
		lo, hi := f.At(s.Lo), f.At(s.Hi)
		unknown = (lo^hi)&f.Sign() | (1<<bits.Len64((lo|hi)&^f.Sign()) - 1)
		if (lo^hi)&f.Sign() == 0 {
			unknown = 1<<bits.Len64(lo^hi) - 1
		}
		unknown |= lo ^ x
	}
	if s.NaN || s.Signalling {
		unknown |= f.Sign() | (f.Quiet() - 1) | (x ^ (f.Inf() | f.Quiet()))
	}
	if s.Signalling {
		unknown |= f.Quiet()
	}
	return unknown
}

// Widen adds so many floats at each end.
func (s *Span) Widen(f Format, steps int64) {
	if inf := int64(f.Inf()); s.HasNumbers() {
		s.Lo, s.Hi = max(s.Lo, ^inf+steps)-steps, min(s.Hi, inf-steps)+steps
	}
}

// Spread adds all that lies within a distance of the span.
func (s *Span) Spread(f Format, distance float64) {
	if s.HasNumbers() {
		lo, hi := f.Value(f.At(s.Lo))-distance, f.Value(f.At(s.Hi))+distance
		s.Add(f, f.Cut(lo))
		s.Add(f, f.Cut(hi))
		s.Widen(f, 1)
	}
}

// Largest returns the greatest magnitude among the span's numbers.
func (s Span) Largest(f Format) float64 {
	if !s.HasNumbers() {
		return 0
	}
	return f.Value(uint64(max(s.Hi, ^s.Lo)))
}

// MeetsMagnitudes reports whether the span holds a float, of either sign, whose magnitude has bits from lo to hi.
func (s Span) MeetsMagnitudes(lo, hi uint64) bool {
	return s.Meets(int64(lo), int64(hi)) || s.Meets(^int64(hi), ^int64(lo))
}

// Flush adds the zero of the same sign for each float whose magnitude has at most those bits.
func (s *Span) Flush(upTo uint64) {
	if s.Meets(1, int64(upTo)) {
		s.AddKey(0)
	}
	if s.Meets(^int64(upTo), ^1) {
		s.AddKey(^0)
	}
}

// EitherZero adds the other zero to a span that holds one.
func (s *Span) EitherZero() {
	if s.Meets(^0, 0) {
		s.AddKey(0)
		s.AddKey(^0)
	}
}

// Union returns a span that holds both.
func (s Span) Union(o Span) Span {
	return Span{min(s.Lo, o.Lo), max(s.Hi, o.Hi), s.NaN || o.NaN, s.Signalling || o.Signalling}
}

// FormatOf returns the format of a float type.
func FormatOf(t *module.Type) Format {
	return Format{Bits: uint8(t.Bits), Fraction: [...]uint8{10, 7, 23, 52}[t.Kind-module.Half]}
}
