package term

import "math/bits"

// format is an IEEE 754 binary format. Its methods take and return bit patterns.
type format struct {
	fraction       uint // bits stored below the exponent
	minExp, maxExp int  // exponents of the smallest and largest normals
	sign, inf, nan uint64
	one, minNormal uint64
}

var (
	half   = newFormat(16, 10)
	single = newFormat(32, 23)
	double = newFormat(64, 52)
)

func newFormat(width, fraction uint) *format {
	bias := 1<<(width-fraction-2) - 1
	inf := ones(width-1) &^ ones(fraction)
	return &format{
		fraction: fraction, minExp: 1 - bias, maxExp: bias,
		sign: 1 << (width - 1), inf: inf, nan: inf | 1<<(fraction-1),
		one: uint64(bias) << fraction, minNormal: 1 << fraction,
	}
}

func formatOf(width uint8) *format {
	switch width {
	case 16:
		return half
	case 32:
		return single
	}
	return double
}

func (f *format) isNaN(a uint64) bool  { return a&^f.sign > f.inf }
func (f *format) isInf(a uint64) bool  { return a&^f.sign == f.inf }
func (f *format) isZero(a uint64) bool { return a&^f.sign == 0 }

// ordinary reports whether a is finite and not zero.
func (f *format) ordinary(a uint64) bool { return a&^f.sign-1 < f.inf-1 }

// passed returns a zero or infinity as it is, and the canonical NaN for a NaN.
func (f *format) passed(a uint64) uint64 {
	if f.isNaN(a) {
		return f.nan
	}
	return a
}

// unpack returns the magnitude of an ordinary a as mant * 2^exp, with the top bit of mant set.
func (f *format) unpack(a uint64) (mant uint64, exp int) {
	fraction := f.fraction & 63
	a &^= f.sign
	if a >= f.minNormal {
		return a<<(63-fraction) | 1<<63, int(a>>fraction) - f.maxExp - 63
	}
	zeros := bits.LeadingZeros64(a)
	return a << (zeros & 63), f.minExp - int(fraction) - zeros
}

// round returns the float for mant * 2^exp with the given sign bit. mant is not 0. If it is
// inexact, its lowest bit is set and it has at least two bits more than the format keeps.
func (f *format) round(sign, mant uint64, exp int, r Round) uint64 {
	zeros := bits.LeadingZeros64(mant)
	mant <<= zeros & 63
	exp += 63 - zeros
	if r.Shift != NoShift {
		exp += [...]int{ShiftUp: 2, ShiftDown: -2}[r.Shift] * bits.Len64(f.sign)
	}
	drop := 63 - f.fraction
	if exp < f.minExp {
		if !r.Flush {
			return sign | roundShift(mant, drop+uint(f.minExp-exp), sign != 0, r.Mode)
		}
		if exp == f.minExp-1 && roundShift(mant, drop, sign != 0, r.Mode) == 2*f.minNormal {
			return sign | f.minNormal
		}
		return sign
	}
	if exp <= f.maxExp {
		// The leading bit, and any carry out of rounding, add to the exponent field.
		return sign | (uint64(exp-f.minExp)<<(f.fraction&63) + roundShift(mant, drop, sign != 0, r.Mode))
	}
	if r.Mode == NearestEven || r.Mode == NearestAway || awayFromZero(sign != 0, r.Mode) {
		return sign | f.inf
	}
	return sign | (f.inf - 1)
}

// roundShift returns the magnitude mant / 2^drop, rounded. Neither mant nor drop is 0.
func roundShift(mant uint64, drop uint, negative bool, mode Rounding) uint64 {
	const oneHalf = 1 << 63
	if drop > 64 {
		mant, drop = 1, 64
	}
	// Keep the counts masked. Go 1.26 on amd64 shares an unmasked shift's own comparison with 64 with
	// the test above, and overwrites its flags in between.
	kept, rest := mant>>1>>((drop-1)&63), mant<<((64-drop)&63)
	switch mode {
	case NearestEven:
		return kept + bit(rest > oneHalf-kept&1)
	case NearestAway:
		return kept + bit(rest >= oneHalf)
	default:
		return kept + bit(rest != 0 && awayFromZero(negative, mode))
	}
}

func awayFromZero(negative bool, mode Rounding) bool {
	return mode == Up && !negative || mode == Down && negative
}

// cancelled returns the zero that is the sum of two opposite values.
func (f *format) cancelled(r Round) uint64 { return f.sign * bit(r.Mode == Down) }

// scale returns a * 2^by. With by = 0 it only flushes.
func (f *format) scale(a uint64, by int, r Round) uint64 {
	if !f.ordinary(a) {
		return f.passed(a)
	}
	const beyondAnyRange = 1 << 14
	mant, exp := f.unpack(a)
	return f.round(a&f.sign, mant, exp+max(-beyondAnyRange, min(by, beyondAnyRange)), r)
}

func (f *format) convert(to *format, a uint64, r Round) uint64 {
	sign := to.sign * bit(a&f.sign != 0)
	switch {
	case f.ordinary(a):
		mant, exp := f.unpack(a)
		return to.round(sign, mant, exp, r)
	case f.isZero(a):
		return sign
	case f.isInf(a):
		return sign | to.inf
	}
	return to.nan
}

func (f *format) roundInt(a uint64, mode Rounding) uint64 {
	if !f.ordinary(a) {
		return f.passed(a)
	}
	mant, exp := f.unpack(a)
	if exp >= 0 {
		return a
	}
	sign := a & f.sign
	return f.fromInteger(sign, roundShift(mant, uint(-exp), sign != 0, mode), Round{})
}

func (f *format) fromInteger(sign, magnitude uint64, r Round) uint64 {
	if magnitude == 0 {
		return sign
	}
	return f.round(sign, magnitude, 0, r)
}

func (f *format) fromSigned(v int64, r Round) uint64 {
	if v < 0 {
		return f.fromInteger(f.sign, -uint64(v), r)
	}
	return f.fromInteger(0, uint64(v), r)
}

// truncated returns the whole part of |a|, at most limit, and 0 for NaN.
func (f *format) truncated(a, limit uint64) uint64 {
	if !f.ordinary(a) {
		return limit * bit(f.isInf(a))
	}
	mant, exp := f.unpack(a)
	if exp > 0 {
		return limit
	}
	return min(mant>>uint(-exp), limit)
}

func (f *format) toSigned(a uint64, width uint) uint64 {
	if a&f.sign != 0 {
		return -f.truncated(a, 1<<(width-1)) & ones(width)
	}
	return f.truncated(a, ones(width-1))
}

func (f *format) toUnsigned(a uint64, width uint) uint64 {
	if a&f.sign != 0 {
		return 0
	}
	return f.truncated(a, ones(width))
}
