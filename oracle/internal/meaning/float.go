package meaning

import (
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/term"
)

func floatSemantics() semanticTable {
	table := semanticTable{
		"fneg":     unary(negate),
		"fabs":     unary(magnitude),
		"copysign": binary(func(a, b term.Term) term.Term { return magnitude(a).Or(signedZero(b)) }),
		"class":    func(s *state) term.Term { s.clamped = true; return inClass(s.src[0], s.src[1]) },

		"fadd":    func(s *state) term.Term { return s.addSources(s.src[0], s.src[1]) },
		"fsub":    func(s *state) term.Term { return s.addSources(s.src[0], negate(s.src[1])) },
		"fsubrev": func(s *state) term.Term { return s.addSources(negate(s.src[0]), s.src[1]) },
		"fmul":    fmul,
		"fdiv":    fdiv,
		"frem":    frem,
		"fma":     func(s *state) term.Term { return s.fma(s.input(0), s.input(1), s.input(2)) },
		"fmuladd": func(s *state) term.Term { return s.fma(s.input(0), s.input(1), s.input(2)) },
		"fmad":    func(s *state) term.Term { return s.add(s.mul(s.input(0), s.input(1)), s.input(2)) },
		"ir.sqrt": func(s *state) term.Term {
			a := s.input(0)
			return s.arithmetic(s.rounded(s.width, a.FSqrt), a)
		},

		"fmul_legacy": func(s *state) term.Term { return s.mul(legacyFactors(s.input(0), s.input(1))) },
		"fmad_legacy": func(s *state) term.Term {
			a, b, c := s.legacySources(s.flushInput)
			return s.add(s.mul(a, b), c)
		},
		"fma_legacy": fmaLegacy,

		"canonicalize": canonicalize,
		"ldexp":        ldexp,
		"frexp":        frexp,
		"frexp_mant":   func(s *state) term.Term { return s.mantissa(s.input(0)) },
		"frexp_exp":    func(s *state) term.Term { return resize(frexpExponent(s.input(0)), s.width, true) },
		"fract":        fract,
		"floor":        toIntegral(term.Down),
		"ceil":         toIntegral(term.Up),
		"trunc":        toIntegral(term.TowardZero),
		"rndne":        toIntegral(term.NearestEven),
		"round":        toIntegral(term.NearestAway),
	}
	addMinMaxSemantics(table)
	addCubeSemantics(table)
	return table
}

func (s *state) addSources(a, b term.Term) term.Term {
	if s.isRewrittenIR() {
		s.doubtIfPassedAlong(a, isZero(b))
		s.doubtIfPassedAlong(b, isZero(a))
	}
	return s.add(s.flushInput(a), s.flushInput(b))
}

func (s *state) add(a, b term.Term) term.Term {
	return s.arithmetic(s.rounded(a.Width(), func(r term.Round) term.Term { return a.FAdd(b, r) }), a, b)
}

func (s *state) mul(a, b term.Term) term.Term {
	return s.arithmetic(s.rounded(a.Width(), func(r term.Round) term.Term { return a.FMul(b, r) }), a, b)
}

func isOne(x term.Term) term.Term { return magnitude(x).Eq(powerOfTwo(x, 0)) }

func fmul(s *state) term.Term {
	if s.isRewrittenIR() {
		s.doubtIfPassedAlong(s.src[0], isOne(s.src[1]))
		s.doubtIfPassedAlong(s.src[1], isOne(s.src[0]))
	}
	return s.mul(s.input(0), s.input(1))
}

func fdiv(s *state) term.Term {
	if s.isRewrittenIR() {
		s.doubtIfPassedAlong(s.src[0], isOne(s.src[1]))
	}
	a, b := s.input(0), s.input(1)
	return s.arithmetic(s.rounded(s.width, func(r term.Round) term.Term { return a.FDiv(b, r) }), a, b)
}

func frem(s *state) term.Term {
	a, b := s.input(0), s.input(1)
	return s.arithmetic(s.flushUnder(DenormalOutput, s.flushes(s.width, true), a.FRem(b)), a, b)
}

// An invalid product wins over a NaN in c.
func (s *state) fma(a, b, c term.Term) term.Term {
	d := s.rounded(a.Width(), func(r term.Round) term.Term { return a.FMA(b, c, r) })
	d = s.firstNaN(isNaN(d).Select(invalidNaN(d), s.limitOverflow(d, a, b, c)), c)
	invalidProduct := isZero(a).And(isInf(b)).Or(isInf(a).And(isZero(b)))
	return s.otherNaNs(s.firstNaN(invalidProduct.Select(invalidNaN(d), d), a, b), a, b, c)
}

// legacyFactors makes both factors +0 if either is a zero.
func legacyFactors(a, b term.Term) (x, y term.Term) {
	zero := isZero(a).Or(isZero(b))
	return zero.Select(a.K(0), a), zero.Select(b.K(0), b)
}

func (s *state) legacySources(read func(term.Term) term.Term) (a, b, c term.Term) {
	a, b = legacyFactors(read(s.src[0]), read(s.src[1]))
	c = read(s.src[2])
	s.doubt(isZero(a).And(c.Eq(c.K(signMask(c)))), "legacy fma or mad of a zero product and -0")
	return a, b, c
}

// Its results were measured to be flushed in every mode, on RDNA 3. The manuals mention no flush, so that of its sources
// is open, and that of its results on RDNA 2.
func fmaLegacy(s *state) term.Term {
	denormal := isDenormal(s.src[0]).Or(isDenormal(s.src[1])).Or(isDenormal(s.src[2]))
	s.doubt(denormal.And(s.flushes(32, false).Not()), "whether fma_legacy flushes its sources in every mode")
	// Where the mode flushes them as well, the licence to read them holds as for any other opcode.
	a, b, c := s.legacySources(func(x term.Term) term.Term {
		return s.licensed(DenormalInput, s.flushes(32, false).And(isDenormal(x))).Select(x, flushed(x))
	})
	if !s.f.Target.Has(prog.True16) {
		// Masks do not see through the arithmetic, so they are told where it cannot matter.
		x, y := legacyFactors(s.src[0], s.src[1])
		finite := isFinite(x).And(isFinite(y)).And(isFinite(s.src[2]))
		tiny := func(a, b, c term.Term) term.Term {
			return a.FMA(b, c, term.Round{}).Ne(a.FMA(b, c, term.Round{Flush: true}))
		}
		matters := tiny(a, b, c).Or(tiny(x, y, s.src[2])) // with the licence to read denormals, or without
		s.doubt(finite.And(matters), "whether fma_legacy flushes its result in every mode before RDNA 3")
	}
	return s.fma(a, b, c)
}

// Flushing is what canonicalize is for, so it has no licence to read a denormal.
func canonicalize(s *state) term.Term {
	a := s.src[0]
	if !s.ieee() {
		s.doubt(isSignalling(a), "whether canonicalize quiets a NaN with IEEE mode off: LangRef says so, and the hardware does not")
	}
	d := s.flushUnder(DenormalOutput, s.flushes(s.width, true), s.flushes(s.width, false).Select(flushed(a), a))
	return s.otherNaNs(s.firstNaN(d, a), a)
}

// The whole exponent counts, whatever its width.
func ldexp(s *state) term.Term {
	exponent := s.src[1]
	if s.isRewrittenIR() {
		s.doubtIfPassedAlong(s.src[0], exponent.IsZero())
	}
	if exponent.Width() > 32 {
		exponent = saturate(exponent, 32, true)
	}
	a := s.input(0)
	return s.arithmetic(s.rounded(s.width, func(r term.Round) term.Term { return a.FScale(exponent.SExt(32), r) }), a)
}

// IR leaves the exponent of an infinity or a NaN open.
func frexp(s *state) term.Term {
	a := s.input(0)
	exponent := resize(frexpExponent(a), s.in.Defs[0].Type.Second.Bits(), true)
	s.second = s.unspecified(isFinite(a).Not(), exponent)
	return s.mantissa(a)
}

// normalising returns how far a denormal's fraction is from having its leading one in the implicit place.
func normalising(x term.Term) term.Term {
	return isTiny(x).Select(x.Trunc(fractionBits(x)).Clz().Add(x.Graph().Const(fractionBits(x), 1)).ZExt(x.Width()), x.K(0))
}

func (s *state) mantissa(a term.Term) term.Term {
	fraction := a.Shl(normalising(a)).Trunc(fractionBits(a))
	d := deposit(signedZero(a).Or(powerOfTwo(a, -1)), fraction, 0)
	return s.otherNaNs(s.firstNaN(isZero(a).Or(isInf(a)).Select(a, d), a), a)
}

// frexpExponent is 16 bits wide, and 0 for zeros, infinities and NaNs.
func frexpExponent(a term.Term) term.Term {
	biased := exponentField(a).ZExt(16)
	biased = isTiny(a).Select(biased.K(1).Sub(normalising(a).Trunc(16)), biased)
	return isFinite(a).And(isZero(a).Not()).Select(biased.Sub(biased.K(uint64(bias(a)-1))), biased.K(0))
}

// D = S0 - floor(S0), kept below 1.
func fract(s *state) term.Term {
	a := s.input(0)
	d := s.rounded(s.width, func(r term.Round) term.Term { return a.FAdd(negate(a.FRoundInt(term.Down)), r) })
	largest := powerOfTwo(a, 0).Sub(a.K(1))
	d = magnitude(d) // An integer gives +0 in every rounding direction.
	return s.otherNaNs(s.firstNaN(isInf(a).Select(invalidNaN(a), largest.ULt(d).Select(largest, d)), a), a)
}

func toIntegral(direction term.Rounding) semantic {
	return func(s *state) term.Term {
		a := s.input(0)
		return s.otherNaNs(s.firstNaN(a.FRoundInt(direction), a), a)
	}
}
