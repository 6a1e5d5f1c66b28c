package term

import "math"

// The reference functions are computed in float64 and rounded once more for narrower formats. They
// use only IEEE's basic operations and explicit fused multiply-adds, because package math's own
// functions differ between processors in the last bit, and one seed must give the same findings
// everywhere. A float64(...) around a product keeps the compiler from fusing it.

func (f *format) approx(fn ApproxFn, a uint64) uint64 {
	x := math.Float64frombits(f.convert(double, a, Round{}))
	var y float64
	switch fn {
	case Rsq:
		y = reciprocalRoot(x)
	case Log2:
		y = log2(x)
	case Exp2:
		y = exp2(x)
	case SinTurns:
		y = sinTurns(x)
	case CosTurns:
		y = turnWave(x, 1)
	default:
		panic("term: Rcp and Sqrt are built as exact operations")
	}
	return double.convert(f, math.Float64bits(y), Round{})
}

func positiveFinite(x float64) bool { return x > 0 && x <= math.MaxFloat64 }

func reciprocalRoot(x float64) float64 {
	if !positiveFinite(x) {
		return 1 / math.Sqrt(x)
	}
	m, exp := math.Frexp(x)
	if exp&1 != 0 {
		m, exp = 2*m, exp-1
	}
	// One Newton step on an exact residual removes the error of rounding twice.
	y := 1 / math.Sqrt(m)
	square := float64(y * y)
	residual := math.FMA(-m, math.FMA(y, y, -square), math.FMA(-m, square, 1))
	return math.Ldexp(math.FMA(y/2, residual, y), -exp/2)
}

func log2(x float64) float64 {
	if !positiveFinite(x) {
		return math.Log(x)
	}
	m, exp := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, exp = 2*m, exp-1
	}
	// ln m = 2 (s + s^3/3 + s^5/5 + ...)
	s := (m - 1) / (m + 1)
	sum := 0.0
	for n := 23.0; n > 0; n -= 2 {
		sum = math.FMA(sum, s*s, 1/n)
	}
	return math.FMA(s*sum, 2/math.Ln2, float64(exp))
}

func exp2(x float64) float64 {
	if math.IsNaN(x) {
		return x
	}
	const beyondAnyRange = 2000
	x = max(-beyondAnyRange, min(x, beyondAnyRange))
	whole := math.RoundToEven(x)
	z := (x - whole) * math.Ln2
	sum := 1.0
	for n := 14.0; n > 0; n-- {
		sum = math.FMA(sum, z/n, 1)
	}
	return math.Ldexp(sum, int(whole))
}

func sinTurns(x float64) float64 {
	switch {
	case x == 0:
		return x
	case x < 0:
		return turnWave(x, 2)
	}
	return turnWave(x, 0)
}

// turnWave returns the sine of |x| turns plus some quarter turns. Its zeros are positive.
func turnWave(x float64, quarters int) float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return math.NaN()
	}
	_, turn := math.Modf(math.Abs(x))
	nearest := math.RoundToEven(4 * turn)
	angle := math.FMA(nearest, -0.25, turn) * (2 * math.Pi) // at most an eighth of a turn
	quarters += int(nearest)

	var y float64
	if quarters&1 == 0 {
		y = angle * alternatingSeries(angle, 19)
	} else {
		y = alternatingSeries(angle, 18)
	}
	if quarters&2 != 0 && y != 0 {
		return -y
	}
	return y
}

// alternatingSeries sums Taylor's series up to the given power: for cos x if that is even, and for
// sin x / x if it is odd.
func alternatingSeries(x, power float64) float64 {
	sum := 1.0
	for n := power; n > 1; n -= 2 {
		sum = math.FMA(sum, -(x*x)/(n*(n-1)), 1)
	}
	return sum
}
