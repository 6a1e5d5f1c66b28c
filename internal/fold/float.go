package fold

import (
	"math/bits"

	"github.com/difftest/difftest/internal/prog"
)

// format is an IEEE binary format. Its methods work on bit patterns: the host's
// floats would quiet NaNs and know nothing of flushing.
type format struct{ bits, fractionBits int }

func formatOf(width int) format {
	return format{width, [...]int{10, 23, 52}[width/32]}
}

func (t format) sign() uint64      { return 1 << (t.bits - 1) }
func (t format) minNormal() uint64 { return 1 << t.fractionBits }
func (t format) quietBit() uint64  { return t.minNormal() >> 1 }
func (t format) infinity() uint64  { return t.sign() - t.minNormal() }
func (t format) quietNaN() uint64  { return t.infinity() | t.quietBit() }

// maxExponent is the exponent field of infinity.
func (t format) maxExponent() int64 { return int64(t.infinity() >> t.fractionBits) }

// powerOfTwo returns 2^n, for an n in the normal range.
func (t format) powerOfTwo(n int64) uint64 { return uint64(t.maxExponent()/2+n) << t.fractionBits }

func (t format) magnitude(x uint64) uint64 { return x &^ t.sign() }
func (t format) isZero(x uint64) bool      { return t.magnitude(x) == 0 }
func (t format) isInfinite(x uint64) bool  { return t.magnitude(x) == t.infinity() }
func (t format) isNaN(x uint64) bool       { return t.magnitude(x) > t.infinity() }

// ldexp returns x × 2^n as the hardware computes it, rounding to nearest even.
// A dynamic denormal mode counts as keeping. A NaN is returned as it is.
func (t format) ldexp(x uint64, n int64, mode prog.FormatMode) uint64 {
	sign, magnitude := x&t.sign(), t.magnitude(x)
	if magnitude == 0 || magnitude >= t.infinity() {
		return x
	}
	if magnitude < t.minNormal() && mode.Input == prog.Flush {
		return sign
	}
	significand, exponent := t.normalize(magnitude)
	limit := 2 * t.maxExponent() // past this, every input overflows or vanishes
	exponent += max(-limit, min(n, limit))
	switch {
	case exponent >= t.maxExponent():
		return sign | t.infinity()
	case exponent >= 1:
		return sign | uint64(exponent)<<t.fractionBits | significand&^t.minNormal()
	case mode.Output == prog.Flush: // tested before rounding, which could reach the normal range
		return sign
	}
	return sign | shiftToNearestEven(significand, 1-exponent)
}

// normalize returns the significand, with its leading one in place, and the biased exponent.
func (t format) normalize(magnitude uint64) (significand uint64, exponent int64) {
	if magnitude >= t.minNormal() {
		return magnitude&(t.minNormal()-1) | t.minNormal(), int64(magnitude >> t.fractionBits)
	}
	shift := t.fractionBits + 1 - bits.Len64(magnitude)
	return magnitude << shift, int64(1 - shift)
}

func shiftToNearestEven(significand uint64, shift int64) uint64 {
	shift = min(shift, 63)
	kept, lost, half := significand>>shift, significand&(1<<shift-1), uint64(1)<<(shift-1)
	if lost > half || lost == half && kept&1 == 1 {
		kept++
	}
	return kept
}
