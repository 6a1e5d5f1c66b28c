package term_test

import (
	"math/rand/v2"
	"testing"

	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/internal/term/termtest"
)

// checkFree frees some bits of e's variables, and then changes them to see that no other bit of a
// root changes.
func checkFree(t *testing.T, rng *rand.Rand, e *term.Evaluator, roots []term.Term) {
	t.Helper()
	for _, v := range e.Vars() {
		if rng.IntN(3) == 0 {
			continue
		}
		sparseness := 1 << rng.IntN(7)
		for slot := range term.Lanes {
			if rng.IntN(sparseness) == 0 {
				e.SetFree(v)[slot] = termtest.Value(rng, v.Width())
			}
		}
	}
	e.RunFree()
	first := make([]term.Column, len(roots))
	for i, root := range roots {
		first[i] = *e.Value(root)
	}
	for range 6 {
		for _, v := range e.Vars() {
			for slot, free := range e.Free(v) {
				e.Set(v)[slot] = e.Value(v)[slot]&^free | free&[]uint64{0, free, rng.Uint64(), rng.Uint64()}[rng.IntN(4)]
			}
		}
		e.Run()
		for i, root := range roots {
			for slot, free := range e.Free(root) {
				if got := e.Value(root)[slot]; (got^first[i][slot])&^free != 0 || free>>root.Width() != 0 {
					t.Fatalf("%v went from %#x to %#x with free bits %#x", root, first[i][slot], got, free)
				}
			}
		}
	}
}

func TestFreeBitsOfEachOperation(t *testing.T) {
	rng, g := rand.New(rand.NewPCG(7, 8)), term.NewGraph()
	var e term.Evaluator
	for range 300 * *effort {
		for _, op := range termtest.Ops(rng, []int{3, termtest.Width(rng), termtest.Width(rng)}[rng.IntN(3)]) {
			g.Reset()
			result, _ := op.Apply(g)
			e.Plan(result)
			termtest.FillWave(rng, &e)
			e.Run()
			checkFree(t, rng, &e, []term.Term{result})
		}
	}
}

func TestFreeBitsOfPrograms(t *testing.T) {
	var e term.Evaluator
	forPrograms(1200, func(p *program) {
		p.evaluate(&e)
		checkFree(t, p.rng, &e, p.terms())
	})
}

func TestFreeBitsArePrecise(t *testing.T) {
	g := term.NewGraph()
	x, nan, amount := g.Var(32, false), g.Var(32, false), g.Var(32, false)
	k := x.K
	tests := []struct {
		term term.Term
		want uint64
	}{
		{x.And(k(0x30)), 0x30},
		{x.Or(k(0x30)), 0xc0},
		{x.Add(k(1)), 0xf0},
		{x.Add(k(0x10)), 0x1f0},
		{x.Mul(k(4)), 0x3c0},
		{x.Shl(k(8)), 0xf000},
		{k(1).Shl(amount), 0xf},
		{x.Eq(k(1)), 0},
		{x.Eq(k(0x10)), 1},
		{x.PopCount(), 7},
		{x.Eq(k(0x10)).Select(k(4), k(6)), 2},
		{k(0x7f800000).ULt(nan.And(k(0x7fffffff))), 0},
		{x.FAdd(nan, term.Round{}), 0xffffffff},
		{x.Bit(4).Ballot(), 1<<64 - 1},
		{x.Reduce(term.ReduceOr), 0xf0},
	}
	var e term.Evaluator
	for _, test := range tests {
		e.Plan(test.term)
		e.Set(nan).Fill(0x7fc00000)
		e.SetFree(nan).Fill(0x803fffff)
		e.SetFree(x).Fill(0xf0)
		e.SetFree(amount).Fill(3)
		e.Run()
		e.RunFree()
		if got := e.Free(test.term)[9]; got != test.want || e.HasFree(test.term) != (got != 0) {
			t.Errorf("%v: free bits %#x, want %#x", test.term, got, test.want)
		}
	}
}
