package term

import "fmt"

// Rounding is a rounding direction. The first four are numbered as in GCN's MODE register.
type Rounding uint8

// The rounding directions of IEEE 754.
const (
	NearestEven Rounding = iota
	Up
	Down
	TowardZero
	NearestAway
)

// Round says how an exact result becomes a float.
type Round struct {
	Mode Rounding
	// Flush replaces a result by the zero of its sign if, rounded to full precision with an
	// unbounded exponent, it is below the smallest normal. Operands are never flushed.
	Flush bool
	// Shift scales the exact result of an FMA first. Proofs cannot express it.
	Shift Shift
}

// Shift is a factor of two to the power of twice the format's width, or its inverse.
type Shift uint8

// The shifts.
const (
	NoShift Shift = iota
	ShiftUp
	ShiftDown
)

const flushBit, shiftBit = 8, 16

func (r Round) pack() uint8 {
	return uint8(r.Mode) | uint8(bit(r.Flush))*flushBit | uint8(r.Shift)*shiftBit
}

func unpackRound(p uint8) Round {
	return Round{Rounding(p % flushBit), p&flushBit != 0, Shift(p / shiftBit)}
}

// ApproxFn is a function that hardware only approximates.
type ApproxFn uint8

// The approximated functions. SinTurns and CosTurns take their angle in whole turns.
const (
	Rcp ApproxFn = iota
	Rsq
	Sqrt
	Log2
	Exp2
	SinTurns
	CosTurns
)

// FAdd returns t + u. As in all float operations, a NaN result is the positive quiet NaN with no payload.
func (t Term) FAdd(u Term, r Round) Term {
	t, u = ordered(t, u)
	return t.float(KindFAdd, r.pack(), u.id, 0)
}

// FMul returns t * u.
func (t Term) FMul(u Term, r Round) Term {
	t, u = ordered(t, u)
	return t.float(KindFMul, r.pack(), u.id, 0)
}

// FDiv returns t / u.
func (t Term) FDiv(u Term, r Round) Term {
	t.match(u)
	return t.float(KindFDiv, r.pack(), u.id, 0)
}

// FMA returns t * u + v, rounded once.
func (t Term) FMA(u, v Term, r Round) Term {
	t, u = ordered(t, u)
	t.match(v)
	return t.float(KindFMA, r.pack(), u.id, v.id)
}

// FSqrt returns the square root of t.
func (t Term) FSqrt(r Round) Term { return t.float(KindFSqrt, r.pack(), 0, 0) }

// FScale returns t * 2^exp, for any signed 32-bit exp.
func (t Term) FScale(exp Term, r Round) Term {
	exp.match(t.g.Const(32, 0))
	checkFloatWidth(t.Width())
	f := formatOf(t.node().width)
	if v, ok := t.Const(); ok && (f.isZero(v) || f.isInf(v)) {
		return t
	}
	if n, ok := exp.Const(); ok && n == 0 { // Nothing to round, which spares a proof the theory of floats.
		magnitude, kept := t.And(t.K(f.sign-1)), t
		if r.Flush {
			kept = magnitude.ULt(t.K(f.minNormal)).Select(t.And(t.K(f.sign)), t)
		}
		return t.K(f.inf).ULt(magnitude).Select(t.K(f.nan), kept)
	}
	return t.float(KindFScale, r.pack(), exp.id, 0)
}

// FRem returns C's fmod(t, u), which is exact.
func (t Term) FRem(u Term) Term {
	t.match(u)
	return t.float(KindFRem, 0, u.id, 0)
}

// FRoundInt returns t rounded to a whole number, as a float with the sign of t.
func (t Term) FRoundInt(mode Rounding) Term {
	return t.float(KindFRoundInt, Round{Mode: mode}.pack(), 0, 0)
}

// Approx returns the reference value of fn: rounded to nearest, with denormals and exact special
// values. Rcp and Sqrt are IEEE's division and square root.
func (t Term) Approx(fn ApproxFn) Term {
	checkFloatWidth(t.Width())
	switch fn {
	case Rcp:
		return t.K(formatOf(t.node().width).one).FDiv(t, Round{})
	case Sqrt:
		return t.FSqrt(Round{})
	default:
		return t.float(KindApprox, uint8(fn), 0, 0)
	}
}

// FConvert returns the float t in the format of the given width.
func (t Term) FConvert(width int, r Round) Term {
	checkFloatWidth(t.Width())
	return t.toFloat(KindFConvert, width, r)
}

// SIntToFloat returns the signed integer t as a float.
func (t Term) SIntToFloat(width int, r Round) Term {
	return t.toFloat(KindSIntToFloat, width, Round{Mode: r.Mode}) // No integer is a denormal.
}

// UIntToFloat returns the unsigned integer t as a float.
func (t Term) UIntToFloat(width int, r Round) Term {
	return t.toFloat(KindUIntToFloat, width, Round{Mode: r.Mode})
}

// FloatToSInt returns the float t as a signed integer: truncated, saturated, and 0 for NaN.
func (t Term) FloatToSInt(width int) Term { return t.toInt(KindFloatToSInt, width) }

// FloatToUInt returns the float t as an unsigned integer: truncated, saturated, and 0 for NaN.
func (t Term) FloatToUInt(width int) Term { return t.toInt(KindFloatToUInt, width) }

func (t Term) float(kind Kind, param uint8, b, c uint32) Term {
	checkFloatWidth(t.Width())
	return t.g.build(kind, t.Width(), param, t.id, b, c)
}

func (t Term) toFloat(kind Kind, width int, r Round) Term {
	checkFloatWidth(width)
	return t.g.build(kind, width, r.pack(), t.id, 0, 0)
}

func (t Term) toInt(kind Kind, width int) Term {
	checkFloatWidth(t.Width())
	checkWidth(width)
	return t.g.build(kind, width, 0, t.id, 0, 0)
}

func checkFloatWidth(width int) {
	if width != 16 && width != 32 && width != 64 {
		panic(fmt.Sprintf("term: no float has %d bits", width))
	}
}
