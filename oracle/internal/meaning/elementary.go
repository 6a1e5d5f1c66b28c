package meaning

import (
	"math"

	"github.com/difftest/difftest/internal/term"
)

// elementarySemantics give one good value for IR's functions that have no single right one. They work in f64.
func elementarySemantics() semanticTable {
	var nearest term.Round
	times := func(x term.Term, k float64) term.Term { return x.FMul(x.K(math.Float64bits(k)), nearest) }
	of := func(before float64, fn term.ApproxFn, after float64) semantic {
		return func(s *state) term.Term {
			a := s.input(0)
			d := times(times(a.FConvert(64, nearest), before).Approx(fn), after)
			return s.approximated(d.FConvert(s.width, nearest), a)
		}
	}
	return semanticTable{
		"ir.exp":   of(math.Log2E, term.Exp2, 1),
		"ir.exp2":  of(1, term.Exp2, 1),
		"ir.exp10": of(math.Ln10/math.Ln2, term.Exp2, 1),
		"ir.log":   of(1, term.Log2, math.Ln2),
		"ir.log2":  of(1, term.Log2, 1),
		"ir.log10": of(1, term.Log2, math.Ln2/math.Ln10),
		"ir.sin":   of(1/(2*math.Pi), term.SinTurns, 1),
		"ir.cos":   of(1/(2*math.Pi), term.CosTurns, 1),
		// The back end's pow is this formula, even where C's differs.
		"ir.pow": func(s *state) term.Term {
			log := s.input(0).FConvert(32, nearest).Approx(term.Log2)
			return s.mul(legacyFactors(log, s.input(1).FConvert(32, nearest))).Approx(term.Exp2).FConvert(s.width, nearest)
		},
	}
}
