package smt

import "github.com/difftest/difftest/internal/term"

var roundingModes = [...]string{
	term.NearestEven: "RNE", term.Up: "RTP", term.Down: "RTN", term.TowardZero: "RTZ", term.NearestAway: "RNA",
}

// format is a floating-point sort. The precision counts the hidden bit.
type format struct{ exponent, precision int }

func formatOf(width int) format {
	switch width {
	case 16:
		return format{5, 11}
	case 32:
		return format{8, 24}
	}
	return format{11, 53}
}

func (f format) width() int { return f.exponent + f.precision }
func (f format) bias() int  { return 1<<(f.exponent-1) - 1 }

// wider returns the format with the same precision and more bits of exponent.
func (f format) wider(by int) format { return format{f.exponent + by, f.precision} }

// from converts to f: a bit pattern, or a rounding mode and a float or signed integer.
func (f format) from(operands ...string) string {
	return call(indexed("to_fp", f.exponent, f.precision), operands...)
}

// withExponent returns the power of two that has the given exponent field.
func (f format) withExponent(field string) string {
	return call("fp", "#b0", field, literal(0, f.precision-1))
}

// powerOfTwo returns 2^n, or infinity if that is too large.
func (f format) powerOfTwo(n int) string {
	return f.withExponent(literal(uint64(min(n, f.bias()+1)+f.bias()), f.exponent))
}

func (f format) nan() string {
	return literal((1<<(f.exponent+1)-1)<<(f.precision-2), f.width())
}

// bits returns the pattern of x. SMT-LIB leaves that of NaN open, so it is never asked for.
func (f format) bits(x string) string {
	return let("r", x, ite("(fp.isNaN r)", f.nan(), "(fp.to_ieee_bv r)"))
}

// narrowed returns the pattern of x, which is in the format wide with f's precision.
func (f format) narrowed(x string, wide format, r term.Round) string {
	pattern := f.bits(f.from(roundingModes[r.Mode], "w"))
	if r.Flush {
		pattern = ite(call("fp.lt", "(fp.abs w)", wide.powerOfTwo(1-f.bias())), f.zeroLike("w"), pattern)
	}
	return let("w", x, pattern)
}

// zeroLike returns the pattern of the zero with the sign of the float x.
func (f format) zeroLike(x string) string {
	return call("concat", asBit(call("fp.isNegative", x)), literal(0, f.width()-1))
}

func (q *query) floatExpression(t term.Term, a, b, c string) string {
	in, out := formatOf(t.Operand(0).Width()), formatOf(t.Width())
	switch t.Kind() {
	case term.KindFAdd:
		return out.flushedExactly(call("fp.add", modeOf(t), in.from(a), in.from(b)), t.Round())
	case term.KindFMul:
		return out.arithmetic("fp.mul", t.Round(), a, b)
	case term.KindFDiv:
		return out.arithmetic("fp.div", t.Round(), a, b)
	case term.KindFMA:
		return out.arithmetic("fp.fma", t.Round(), a, b, c)
	case term.KindFSqrt: // No root is a denormal.
		return out.bits(call("fp.sqrt", modeOf(t), in.from(a)))
	case term.KindFScale:
		return out.scale(a, b, t.Round())
	case term.KindFConvert:
		return out.convert(in, a, t.Round())
	case term.KindFRem:
		return out.remainder(a, b, q.uninterpreted(t, a, b))
	case term.KindFRoundInt:
		return out.bits(call("fp.roundToIntegral", modeOf(t), in.from(a)))
	case term.KindSIntToFloat:
		return out.bits(out.from(modeOf(t), a))
	case term.KindUIntToFloat:
		return out.bits(call(indexed("to_fp_unsigned", out.exponent, out.precision), modeOf(t), a))
	case term.KindFloatToSInt:
		return in.toSigned(a, t.Width())
	case term.KindFloatToUInt:
		return in.toUnsigned(a, t.Width())
	default:
		return ite(call("fp.isNaN", in.from(a)), out.nan(), q.uninterpreted(t, a))
	}
}

func modeOf(t term.Term) string { return roundingModes[t.Round().Mode] }

// flushedExactly returns the pattern of x, for an operation whose denormal results are always exact.
func (f format) flushedExactly(x string, r term.Round) string {
	if !r.Flush {
		return f.bits(x)
	}
	return let("s", x, ite("(fp.isSubnormal s)", f.zeroLike("s"), f.bits("s")))
}

// arithmetic applies a rounded function to bit patterns. Flushing is decided at full precision, so
// it computes with a wider exponent, in which values around the smallest normal have that.
func (f format) arithmetic(function string, r term.Round, patterns ...string) string {
	wide := f.wider(1)
	operands := []string{roundingModes[r.Mode]}
	for _, pattern := range patterns {
		x := f.from(pattern)
		if r.Flush {
			x = wide.from("RNE", x)
		}
		operands = append(operands, x)
	}
	if r.Flush {
		return f.narrowed(call(function, operands...), wide, r)
	}
	return f.bits(call(function, operands...))
}

func (f format) convert(source format, pattern string, r term.Round) string {
	mode, x := roundingModes[r.Mode], source.from(pattern)
	if r.Flush && source.precision > f.precision {
		// Twice the value rounds at full precision where it matters. A wider format would do too,
		// but z3 4.8 converts denormals to it wrongly.
		doubled := call("fp.abs", f.from(mode, call("fp.add", "RNE", x, x)))
		return ite(call("fp.lt", doubled, f.powerOfTwo(2-f.bias())), f.zeroLike(x), f.bits(f.from(mode, x)))
	}
	return f.flushedExactly(f.from(mode, x), r)
}

// scale multiplies exactly, in a format wide enough for every exponent that matters, and rounds once.
func (f format) scale(pattern, by string, r term.Round) string {
	wide := f.wider(3)
	limit := literal(2<<f.exponent, 32) // It takes any value out of range.
	lowest := call("bvneg", limit)
	clamped := ite(call("bvslt", by, lowest), lowest, ite(call("bvslt", limit, by), limit, by))
	field := call("bvadd", extract(clamped, 0, wide.exponent), literal(uint64(wide.bias()), wide.exponent))
	return f.narrowed(call("fp.mul", "RNE", wide.from("RNE", f.from(pattern)), wide.withExponent(field)), wide, r)
}

// remainder spells out the cases of fmod that need no division.
func (f format) remainder(a, b, otherwise string) string {
	invalid := "(or (fp.isNaN x) (fp.isNaN y) (fp.isInfinite x) (fp.isZero y))"
	return let("x", f.from(a), let("y", f.from(b),
		ite(invalid, f.nan(), ite("(fp.lt (fp.abs x) (fp.abs y))", a, otherwise))))
}

func (f format) toSigned(pattern string, width int) string {
	limit, lowest := f.powerOfTwo(width-1), uint64(1)<<(width-1)
	return let("x", f.from(pattern),
		ite("(fp.isNaN x)", literal(0, width),
			ite(call("fp.geq", "x", limit), literal(lowest-1, width),
				ite(call("fp.leq", "x", call("fp.neg", limit)), literal(lowest, width),
					extract(call(indexed("fp.to_sbv", max(width, 2)), "RTZ", "x"), 0, width))))) // z3 fails on 1 bit.
}

func (f format) toUnsigned(pattern string, width int) string {
	zero := literal(0, width)
	return let("x", f.from(pattern),
		ite("(or (fp.isNaN x) (fp.isNegative x))", zero,
			ite(call("fp.geq", "x", f.powerOfTwo(width)), call("bvnot", zero),
				call(indexed("fp.to_ubv", width), "RTZ", "x"))))
}
