package meaning

import (
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/term"
)

func conversionSemantics() semanticTable {
	table := semanticTable{
		"convert": convert,
		"ir.uitofp": func(s *state) term.Term {
			s.nonNegative(s.src[0])
			s.signed = false
			return convert(s)
		},
		"ir.fptosi":      toInteger(term.Term.FloatToSInt, term.Term.SIntToFloat),
		"ir.fptoui":      toInteger(term.Term.FloatToUInt, term.Term.UIntToFloat),
		"ir.fptosi.sat":  func(s *state) term.Term { return s.src[0].FloatToSInt(s.width) },
		"ir.fptoui.sat":  func(s *state) term.Term { return s.src[0].FloatToUInt(s.width) },
		"ir.lround":      roundToInteger(term.NearestAway),
		"ir.lrint":       roundToInteger(term.NearestEven),
		"floor_to_int":   func(s *state) term.Term { return s.input(0).FRoundInt(term.Down).FloatToSInt(32) },
		"half_up_to_int": halfUpToInteger,
		"convert_high": func(s *state) term.Term {
			return s.convertFloat(s.flushInput(s.src[0].Extract(16, 16)), 32, term.NearestEven)
		},
		"pack_nearest": halves(func(s *state, x term.Term) term.Term { return s.convertFloat(s.flushInput(x), 16, term.NearestEven) }),
		"ubyte0":       byteToFloat(0),
		"ubyte1":       byteToFloat(1),
		"ubyte2":       byteToFloat(2),
		"ubyte3":       byteToFloat(3),
		"cvt_off": unary(func(a term.Term) term.Term {
			return a.Trunc(4).SIntToFloat(32, term.Round{}).FScale(a.K(4).Neg(), term.Round{})
		}),
		"pkrtz":    halves(func(s *state, x term.Term) term.Term { return s.convertFloat(s.flushInput(x), 16, term.TowardZero) }),
		"pknorm":   halves(normalise),
		"norm":     func(s *state) term.Term { return normalise(s, s.src[0]) },
		"pack_f16": halves(packHalf),
	}
	for name, fused := range map[prog.Meaning]bool{"mad_mix": false, "fma_mix": true} {
		table[name] = func(s *state) term.Term { return s.mix(fused) }
		table[name+"lo"] = mixToHalf(fused, 0)
		table[name+"hi"] = mixToHalf(fused, 16)
	}
	return table
}

func convert(s *state) term.Term {
	a, direction := s.src[0], term.Rounding(s.f.Mode.For(s.width).Round)
	switch {
	case s.isFloat[0] && s.floatResult:
		return s.convertFloat(s.input(0), s.width, direction)
	case s.floatResult && s.signed:
		return s.limitOverflow(a.SIntToFloat(s.width, term.Round{Mode: direction}))
	case s.floatResult:
		return s.limitOverflow(a.UIntToFloat(s.width, term.Round{Mode: direction}))
	}
	s.clamped = true // Here clamp only enables the inexact exception.
	if s.info.Results[0].Number == prog.Signed {
		return a.FloatToSInt(s.width)
	}
	return a.FloatToUInt(s.width)
}

func (s *state) convertFloat(a term.Term, width int, direction term.Rounding) term.Term {
	d := s.roundedBy(direction, width, func(r term.Round) term.Term { return a.FConvert(width, r) })
	nan := convertNaN(a, width)
	passed := nan
	if s.Open { // A signalling NaN that loses its whole payload needs another to stay one.
		passed = isNaN(a).And(isInf(nan)).Select(nan.Or(nan.K(quietBit(nan)>>1)), nan)
	}
	return s.otherNaNs(isNaN(a).Select(quiet(nan), s.limitOverflow(d, a)), isNaN(a).Select(passed, nan.K(0)))
}

// toInteger is IR's conversion, which gives poison where the hardware saturates.
func toInteger(convert func(term.Term, int) term.Term, back func(term.Term, int, term.Round) term.Term) semantic {
	return func(s *state) term.Term {
		a := s.src[0]
		d := convert(a, s.width)
		again := back(d, a.Width(), term.Round{Mode: term.TowardZero})
		s.poison = compareFloats(prog.Equal, again, a.FRoundInt(term.TowardZero)).Not()
		return d
	}
}

// A result that does not fit is unspecified, and poison stands for that.
func roundToInteger(direction term.Rounding) semantic {
	return func(s *state) term.Term {
		s.src[0] = s.src[0].FRoundInt(direction)
		return toInteger(term.Term.FloatToSInt, term.Term.SIntToFloat)(s)
	}
}

// D = floor(S0 + 0.5).
func halfUpToInteger(s *state) term.Term {
	a := s.input(0)
	with := func(direction term.Rounding) term.Term {
		return a.FAdd(powerOfTwo(a, -1), term.Round{Mode: direction}).FRoundInt(term.Down).FloatToSInt(32)
	}
	s.doubt(with(term.Down).Ne(with(term.NearestEven)), "whether cvt_rpi rounds its sum")
	return with(term.Down)
}

func byteToFloat(i int) semantic {
	return unary(func(a term.Term) term.Term { return a.Extract(8*i, 8).UIntToFloat(32, term.Round{}) })
}

// halves makes each half of the result from one source.
func halves(half func(*state, term.Term) term.Term) semantic {
	return func(s *state) term.Term {
		low := half(s, s.src[0])
		return half(s, s.src[1]).Concat(low)
	}
}

// normalise maps [-1, 1] or [0, 1] onto the 16-bit integers. The manuals do not
// say how ties round, and only ±0.5 makes one.
func normalise(s *state, x term.Term) term.Term {
	s.doubt(magnitude(x).Eq(powerOfTwo(x, -1)), "how pknorm rounds a tie")
	signed := s.info.Results[0].Number == prog.Signed
	scale := s.g.Const(32, 0xffff)
	if signed {
		scale = scale.K(0x7fff)
	}
	var exact term.Round
	limited := powerOfTwo(x, 0).ULt(magnitude(x)).And(isNaN(x).Not()).Select(signedZero(x).Or(powerOfTwo(x, 0)), x)
	scaled := limited.FConvert(64, exact).FMul(scale.UIntToFloat(64, exact), exact).FRoundInt(term.NearestEven)
	if signed {
		return scaled.FloatToSInt(16)
	}
	return scaled.FloatToUInt(16)
}

func packHalf(s *state, x term.Term) term.Term {
	flush := s.flushes(16, false).Or(s.flushes(16, true))
	s.doubt(isSignalling(x).Or(flush.And(isDenormal(x))), "whether pack_b32_f16 flushes and quiets")
	return x
}

// mix is a multiply-add in f32 whose sources are f16 or f32.
func (s *state) mix(fused bool) term.Term {
	s.flushAlways = !fused
	var x [3]term.Term
	for i := range x {
		if x[i] = s.src[i]; x[i].Width() == 16 {
			x[i] = s.convertFloat(s.flushUnder(DenormalInput, s.flushes(16, false), x[i]), 32, term.NearestEven)
		} else {
			x[i] = s.input(i)
		}
	}
	if fused {
		return s.fma(x[0], x[1], x[2])
	}
	return s.add(s.mul(x[0], x[1]), x[2])
}

func mixToHalf(fused bool, low int) semantic {
	return func(s *state) term.Term {
		d := s.mix(fused)
		s.flushAlways = false
		return deposit(s.src[3], s.modifyOutput(s.convertFloat(d, 16, term.Rounding(s.f.Mode.F16F64.Round))), low)
	}
}
