package meaning

import "github.com/difftest/difftest/internal/term"

// The three helpers of float division. The manuals' pseudo-code for the first two is wrong; these rules are those of
// AMD's emulator, which AMD checked on gfx1100 and gfx1201.
func divisionSemantics() semanticTable {
	return semanticTable{
		"div_scale": func(s *state) term.Term { return s.divScale(s.input(0), s.input(1), s.input(2)) },
		"ir.div_scale": func(s *state) term.Term {
			n, d := s.input(0), s.input(1)
			return s.divScale(s.src[2].Select(n, d), d, n)
		},
		"div_fmas":  divFMAS,
		"div_fixup": divFixup,
	}
}

// divScale scales v, which is the denominator d or the numerator n, so that no step of n / d leaves the normal range.
// The flag says that the quotient must be scaled back.
func (s *state) divScale(v, d, n term.Term) term.Term {
	ed, en := exponentField(d).ZExt(32), exponentField(n).ZExt(32)
	k := func(value int) term.Term { return ed.K(uint64(value)) }
	threshold, up, none := 3*(bias(v)+1)/4, k(2*v.Width()), k(0)
	gap, isD := en.Sub(ed), v.Eq(d)
	large, small, hugeD := k(threshold).SLe(gap), gap.SLe(k(-threshold)), k(2*bias(v)-1).ULe(ed)
	yes := s.no.Not()
	scale, flag := none, s.no
	rules := [...]struct{ when, scale, flag term.Term }{
		{large, isD.Select(up, none), yes},
		{ed.IsZero(), up, s.no},
		{hugeD.And(small), isD.Select(up.Neg(), none), yes},
		{hugeD, up.Neg(), s.no},
		{small, isD.Select(none, up), yes},
		{en.ULe(k(fractionBits(v) + 1)), up, s.no},
	}
	for i := len(rules) - 1; i >= 0; i-- { // The first that matches wins.
		scale, flag = rules[i].when.Select(rules[i].scale, scale), rules[i].when.Select(rules[i].flag, flag)
	}
	zero := isZero(d).Or(isZero(n))
	s.second = flag.And(zero.Not())
	scaled := s.rounded(v.Width(), func(r term.Round) term.Term { return v.FScale(scale, r) })
	return zero.Select(invalidNaN(v), s.arithmetic(scaled, v))
}

// An fma that never flushes its sources, and undoes div_scale before it rounds.
func divFMAS(s *state) term.Term {
	a, b, c := s.src[0], s.src[1], s.src[2]
	shifted := func(by term.Shift) term.Term {
		return s.rounded(s.width, func(r term.Round) term.Term { r.Shift = by; return a.FMA(b, c, r) })
	}
	isLarge := powerOfTwo(c, 1).ULe(magnitude(c))
	return s.arithmetic(s.src[3].Select(isLarge.Select(shifted(term.ShiftUp), shifted(term.ShiftDown)), shifted(term.NoShift)), a, b, c)
}

// D is the quotient S0 with the sign of S2 / S1, or IEEE's answer where those are special.
func divFixup(s *state) term.Term {
	q, d, n := s.src[0], s.input(1), s.input(2)
	result := isFinite(q).Select(magnitude(q), infinity(q))
	if s.width > 16 {
		gap := exponentField(n).ZExt(32).Sub(exponentField(d).ZExt(32))
		result = gap.SLt(gap.K(uint64(-bias(q)-fractionBits(q)))).Select(q.K(0), result)
	}
	result = isZero(d).Or(isInf(n)).Select(infinity(q), isInf(d).Or(isZero(n)).Select(q.K(0), result))
	invalid := isZero(d).And(isZero(n)).Or(isInf(d).And(isInf(n)))
	return s.firstNaN(invalid.Select(invalidNaN(q), result.Or(signedZero(d.Xor(n)))), n, d)
}
