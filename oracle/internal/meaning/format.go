package meaning

import (
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/term"
)

// The helpers in this file read a term as the float format of its width.

func fractionBits(x term.Term) int { return [...]int{10, 23, 52}[x.Width()/32] }
func bias(x term.Term) int         { return [...]int{15, 127, 1023}[x.Width()/32] }

func signMask(x term.Term) uint64 { return 1 << (x.Width() - 1) }
func quietBit(x term.Term) uint64 { return 1 << (fractionBits(x) - 1) }

// powerOfTwo returns 2^e in x's format.
func powerOfTwo(x term.Term, e int) term.Term { return x.K(uint64(bias(x)+e) << fractionBits(x)) }
func infinity(x term.Term) term.Term          { return powerOfTwo(x, bias(x)+1) }
func smallestNormal(x term.Term) term.Term    { return powerOfTwo(x, 1-bias(x)) }

// invalidNaN is what GCN gives for inf - inf and the like: the negative quiet NaN.
func invalidNaN(x term.Term) term.Term { return negate(quiet(infinity(x))) }

func magnitude(x term.Term) term.Term  { return x.And(x.K(signMask(x) - 1)) }
func signedZero(x term.Term) term.Term { return x.And(x.K(signMask(x))) }
func negate(x term.Term) term.Term     { return x.Xor(x.K(signMask(x))) }
func quiet(x term.Term) term.Term      { return x.Or(x.K(quietBit(x))) }

func exponentField(x term.Term) term.Term {
	return x.Extract(fractionBits(x), x.Width()-1-fractionBits(x))
}

func isZero(x term.Term) term.Term     { return magnitude(x).IsZero() }
func isInf(x term.Term) term.Term      { return magnitude(x).Eq(infinity(x)) }
func isNaN(x term.Term) term.Term      { return infinity(x).ULt(magnitude(x)) }
func isFinite(x term.Term) term.Term   { return magnitude(x).ULt(infinity(x)) }
func isTiny(x term.Term) term.Term     { return magnitude(x).ULt(smallestNormal(x)) }
func isDenormal(x term.Term) term.Term { return isTiny(x).And(isZero(x).Not()) }
func isSignalling(x term.Term) term.Term {
	return isNaN(x).And(x.Bit(fractionBits(x) - 1).Not())
}

func flushed(x term.Term) term.Term { return isTiny(x).Select(signedZero(x), x) }

// below orders floats that are not NaN, with -0 below +0.
func below(a, b term.Term) term.Term {
	key := func(x term.Term) term.Term { return signBit(x).Select(x.Xor(x.K(signMask(x)-1)), x) }
	return key(a).SLt(key(b))
}

func compareFloats(pred prog.Pred, a, b term.Term) term.Term {
	equal := a.Eq(b).Or(isZero(a.Or(b)))
	has := func(outcome prog.Pred) term.Term { return a.Graph().Bool(pred&outcome != 0) }
	ordered := equal.Select(has(prog.Equal), below(a, b).Select(has(prog.Less), has(prog.Greater)))
	return isNaN(a).Or(isNaN(b)).Select(has(prog.Unordered), ordered)
}

// inClass tests x against a mask of classes: sNaN, qNaN, then from -inf up to +inf.
func inClass(x, mask term.Term) term.Term {
	bySign := func(negative, positive int) term.Term {
		return signBit(x).Select(mask.Bit(negative), mask.Bit(positive))
	}
	nan := x.Bit(fractionBits(x)-1).Select(mask.Bit(1), mask.Bit(0))
	small := isZero(x).Select(bySign(5, 6), bySign(4, 7))
	return isFinite(x).Select(isTiny(x).Select(small, bySign(3, 8)), isNaN(x).Select(nan, bySign(2, 9)))
}

// convertNaN keeps the sign and the top of the payload. A narrowed signalling NaN can come out as infinity.
func convertNaN(x term.Term, width int) term.Term {
	d := infinity(x.Graph().Const(width, 0))
	payload := x.Trunc(fractionBits(x))
	if drop := fractionBits(x) - fractionBits(d); drop > 0 {
		payload = payload.Extract(drop, fractionBits(d))
	}
	return deposit(deposit(d, payload, fractionBits(d)-payload.Width()), signBit(x), width-1)
}

// AnyResult returns a new term that can have every value that the float primitive t can.
func AnyResult(t term.Term) term.Term {
	v := t.Graph().Var(t.Width(), t.Uniform())
	switch t.Kind() {
	case term.KindFAdd, term.KindFMul, term.KindFDiv, term.KindFMA, term.KindFSqrt, term.KindFScale, term.KindFConvert:
		if t.Round().Flush {
			return flushed(v)
		}
	default:
	}
	return v
}

// Reformat converts a float to another width as exactly as can be, signalling NaNs included.
func Reformat(x term.Term, width int) term.Term {
	return isNaN(x).Select(convertNaN(x, width), x.FConvert(width, term.Round{}))
}
