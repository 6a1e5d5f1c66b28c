package term_test

import (
	"testing"

	"github.com/difftest/difftest/internal/term"
)

// FScale simplifies when one operand is constant. With two variables it computes.
func TestScaleSimplifiesAsItComputes(t *testing.T) {
	for _, r := range []term.Round{{}, {Flush: true}} {
		g := term.NewGraph()
		x, n := g.Var(16, false), g.Var(32, false)
		differs := x.FScale(n.K(0), r).Ne(x.FScale(n, r)).And(n.IsZero())
		for _, special := range []uint64{0, 0x8000, 0x7c00, 0xfc00} {
			differs = differs.Or(x.K(special).FScale(n, r).Ne(x.FScale(n, r)).And(x.Eq(x.K(special))))
		}
		var e term.Evaluator
		e.Plan(differs)
		for _, exponent := range []uint64{0, 5, 1 << 31} {
			for first := uint64(0); first < 1<<16; first += term.Lanes {
				e.Set(n).Fill(exponent)
				for slot := range term.Lanes {
					e.Set(x)[slot] = first + uint64(slot)
				}
				if e.Run(); e.Value(differs).Ballot() != 0 {
					t.Fatalf("%+v, exponent %#x: a difference near %#x", r, exponent, first)
				}
			}
		}
	}
}
