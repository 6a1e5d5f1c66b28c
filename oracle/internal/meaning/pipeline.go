package meaning

import (
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/term"
)

// This file holds the steps that float instructions share: flushing, rounding,
// NaN results, omod and clamp. The licences apply at these steps.

const passedAlong = "the rewrite flushes or quiets a value that was only passed along"

// flushes says whether the mode flushes denormal inputs or outputs of that width.
func (s *state) flushes(width int, output bool) term.Term {
	mode, index := s.f.Mode.For(width), 0
	setting := mode.Input
	if output {
		setting, index = mode.Output, 1
	}
	if setting != prog.Dynamic {
		return s.g.Bool(setting == prog.Flush)
	}
	if width != 32 {
		index += 2
	}
	return s.world.input(Input{Kind: DynamicMode, Index: index}, 1, true)
}

// input returns source i, flushed if the mode or the opcode says so.
func (s *state) input(i int) term.Term { return s.flushInput(s.src[i]) }

func (s *state) flushInput(x term.Term) term.Term {
	if s.flushAlways {
		return flushed(x)
	}
	return s.flushUnder(DenormalInput, s.flushes(x.Width(), false), x)
}

func (s *state) flushUnder(licence Licences, flush, x term.Term) term.Term {
	if flush == s.no {
		return x
	}
	if s.Open {
		flush = flush.And(s.licensed(licence, flush.And(isDenormal(x))).Not())
	}
	return flush.Select(flushed(x), x)
}

// rounded computes a result of that width in the mode's rounding direction.
func (s *state) rounded(width int, op func(term.Round) term.Term) term.Term {
	return s.roundedBy(term.Rounding(s.f.Mode.For(width).Round), width, op)
}

func (s *state) roundedBy(direction term.Rounding, width int, op func(term.Round) term.Term) term.Term {
	flush := s.flushes(width, true)
	_, fixed := flush.Const()
	if s.flushAlways || fixed && (flush == s.no || !s.Open) {
		return op(term.Round{Mode: direction, Flush: s.flushAlways || flush != s.no})
	}
	kept, zeroed := op(term.Round{Mode: direction}), op(term.Round{Mode: direction, Flush: true})
	keep := s.licensed(DenormalOutput, flush.And(kept.Ne(zeroed)))
	return flush.And(keep.Not()).Select(zeroed, kept)
}

// arithmetic gives d GCN's NaN: the first source that is one, or else the
// negative quiet NaN if the operation was invalid.
func (s *state) arithmetic(d term.Term, sources ...term.Term) term.Term {
	d = isNaN(d).Select(invalidNaN(d), s.limitOverflow(d, sources...))
	return s.otherNaNs(s.firstNaN(d, sources...), sources...)
}

func (s *state) firstNaN(d term.Term, sources ...term.Term) term.Term {
	for i := len(sources) - 1; i >= 0; i-- {
		d = isNaN(sources[i]).Select(s.quietIfIEEE(sources[i]), d)
	}
	return d
}

// ieee reports whether NaNs are quieted. Where there is no such switch, what a function says of it plays no part.
func (s *state) ieee() bool { return s.f.Mode.IEEE || s.f.Target.Has(prog.NoIEEEMode) }

func (s *state) quietIfIEEE(nan term.Term) term.Term {
	if s.ieee() {
		return quiet(nan)
	}
	return nan
}

// limitOverflow applies FP16_OVFL, under which only true infinities stay.
func (s *state) limitOverflow(d term.Term, sources ...term.Term) term.Term {
	if !s.f.Mode.FP16Overflow || d.Width() != 16 {
		return d
	}
	overflowed := isInf(d)
	for _, x := range sources {
		overflowed = overflowed.And(isFinite(x))
	}
	return overflowed.Select(d.Sub(d.K(1)), d)
}

// otherNaNs lets an Open run replace a NaN result: by any quiet NaN, or by a
// signalling source as it came. Where both are on, the source gets either sign.
func (s *state) otherNaNs(d term.Term, sources ...term.Term) term.Term {
	if !s.Open {
		return d
	}
	nan := isNaN(d)
	if nan == s.no {
		return d
	}
	free := s.licensed(NaNBits, nan)
	bits := s.anything(d.Width(), free)
	d = free.Select(bits.Or(quiet(infinity(d))), d)
	for _, x := range sources {
		passed := s.licensed(SNaN, nan.And(isSignalling(x)))
		d = passed.Select(free.Select(magnitude(x).Or(signedZero(bits)), x), d)
	}
	return d
}

// doubtIfPassedAlong marks IR that, after a rewrite, puts x through an identity
// such as x * 1.0, which LLVM takes for x and the hardware does not.
func (s *state) doubtIfPassedAlong(x, identity term.Term) {
	if identity != s.no {
		flush := s.flushes(x.Width(), false).Or(s.flushes(x.Width(), true))
		s.doubt(identity.And(isSignalling(x).Or(flush.And(isDenormal(x)))), passedAlong)
	}
}

func (s *state) isRewrittenIR() bool { return s.Rewritten && s.f.Lang == prog.IR }

// modifyOutput applies omod, then clamp, to a float result.
func (s *state) modifyOutput(d term.Term) term.Term {
	if s.in.Omod != prog.NoOmod && s.omodActs(d.Width()) {
		d = s.scaleByOmod(d)
	}
	s.clamped = true
	if !s.in.Has(prog.Clamp) {
		return d
	}
	one, nan := powerOfTwo(d, 0), d
	if s.f.Mode.DX10Clamp || s.f.Target.Has(prog.NoIEEEMode) {
		nan = d.K(0)
	}
	return isNaN(d).Select(nan, signBit(d).Select(d.K(0), one.ULt(d).Select(one, d)))
}

func (s *state) omodActs(width int) bool {
	if s.f.Target.Has(prog.NoIEEEMode) {
		return true
	}
	if s.ieee() {
		return false
	}
	modeFlushes := s.f.Mode.For(width).Output == prog.Flush
	if !modeFlushes && s.flushAlways && s.info.Evidence == prog.Disputed {
		s.doubt(s.g.Bool(true), "omod on mad and mac while output denormals are on")
	}
	return modeFlushes || s.flushAlways
}

func (s *state) scaleByOmod(d term.Term) term.Term {
	exponent := [...]int64{prog.Mul2: 1, prog.Mul4: 2, prog.Div2: -1}[s.in.Omod]
	round := term.Round{Mode: term.Rounding(s.f.Mode.For(d.Width()).Round), Flush: true}
	scaled := s.limitOverflow(d.FScale(s.g.Const(32, uint64(exponent)), round), d)
	return isFinite(d).Select(isTiny(d).Select(d.K(0), scaled), d)
}
