package meaning

import (
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/term"
)

type extreme bool

const (
	smallest extreme = false
	largest  extreme = true
)

func addMinMaxSemantics(table semanticTable) {
	for name, which := range map[prog.Meaning]extreme{"min": smallest, "max": largest} {
		table["f"+name] = func(s *state) term.Term { return s.pickOf(which, s.input(0), s.input(1)) }
		table["f"+name+"3"] = pickTwice((*state).pickOf, which, which)
		table[name+"num"] = func(s *state) term.Term { return s.minMaxNum(which) }
		table[name+"imum"] = func(s *state) term.Term {
			a, b := s.pickedSources()
			return s.extremum(which, a, b)
		}
		table[name+"imum3"] = pickTwice((*state).extremum, which, which)
		table[name+"imumnum"] = func(s *state) term.Term {
			a, b := s.pickedSources()
			return s.otherNaNs(isNaN(a).And(isNaN(b)).Select(quiet(a), number(which, a, b)), a, b)
		}
	}
	table["fminmax"] = pickTwice((*state).pickOf, smallest, largest)
	table["fmaxmin"] = pickTwice((*state).pickOf, largest, smallest)
	table["minimummaximum"] = pickTwice((*state).extremum, smallest, largest)
	table["maximumminimum"] = pickTwice((*state).extremum, largest, smallest)
	table["fmed3"] = median
}

// ordered picks one of two floats that are not NaN.
func ordered(which extreme, a, b term.Term) term.Term {
	if which == largest {
		return below(a, b).Select(b, a)
	}
	return below(a, b).Select(a, b)
}

// number prefers a number to a NaN. Two NaNs give a; where gfx9 may give b, nan-bits covers it.
func number(which extreme, a, b term.Term) term.Term {
	return isNaN(b).Select(a, isNaN(a).Select(b, ordered(which, a, b)))
}

// pickOf is V_MIN or V_MAX. In IEEE mode a signalling NaN wins, and is quieted; where there is no such mode, a number wins.
func (s *state) pickOf(which extreme, a, b term.Term) term.Term {
	d := number(which, a, b)
	if s.f.Target.Has(prog.NoIEEEMode) {
		d = isNaN(d).Select(quiet(d), d)
	} else if s.ieee() {
		for _, x := range [...]term.Term{b, a} {
			signals := isSignalling(x)
			d = signals.And(s.licensed(SNaN, signals).Not()).Select(quiet(x), d)
		}
	}
	return s.otherNaNs(d, a, b)
}

// extremum is IEEE's minimum or maximum, in which any NaN wins.
func (s *state) extremum(which extreme, a, b term.Term) term.Term {
	return s.otherNaNs(s.firstNaN(ordered(which, a, b), a, b), a, b)
}

func pickTwice(pick func(*state, extreme, term.Term, term.Term) term.Term, first, second extreme) semantic {
	return func(s *state) term.Term { return pick(s, second, pick(s, first, s.input(0), s.input(1)), s.input(2)) }
}

// With a NaN among the sources, med3 is min3.
func median(s *state) term.Term {
	a, b, c := s.input(0), s.input(1), s.input(2)
	middle := ordered(largest, ordered(smallest, a, b), ordered(smallest, ordered(largest, a, b), c))
	anyNaN := isNaN(a).Or(isNaN(b)).Or(isNaN(c))
	mixedZeros := s.no
	for _, x := range [...]term.Term{a, b, c} {
		mixedZeros = mixedZeros.Or(x.Eq(negate(middle)))
	}
	s.doubt(anyNaN.Not().And(isZero(middle)).And(mixedZeros), "med3 of +0 and -0")
	return anyNaN.Select(s.pickOf(smallest, s.pickOf(smallest, a, b), c), middle)
}

// pickedSources reads the sources of an IR minimum or maximum, which LLVM also makes out of selects.
func (s *state) pickedSources() (a, b term.Term) {
	if s.isRewrittenIR() {
		flush := s.flushes(s.width, false)
		s.doubt(flush.And(isDenormal(s.src[0]).Or(isDenormal(s.src[1]))), passedAlong)
	}
	return s.input(0), s.input(1)
}

// minMaxNum is IR's minnum or maxnum. LangRef has had it both ignore and
// propagate a signalling NaN, and code generation has done both.
func (s *state) minMaxNum(which extreme) term.Term {
	a, b := s.pickedSources()
	signals := isSignalling(a).Or(isSignalling(b))
	if s.Rewritten {
		s.doubt(signals, "minnum or maxnum of a signalling NaN")
	}
	d := s.pickOf(which, a, b)
	if !s.Open {
		return d
	}
	if !s.ieee() {
		d = s.otherNaNs(s.licensed(SNaN, signals).Select(quiet(isSignalling(a).Select(a, b)), d), a, b)
	}
	return s.licensed(MinMaxZero, isZero(a).And(a.Eq(negate(b)))).Select(negate(d), d)
}
