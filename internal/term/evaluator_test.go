package term_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/internal/term/termtest"
)

func TestIntegerEdges(t *testing.T) {
	g := term.NewGraph()
	k := func(v int) term.Term { return g.Const(8, uint64(v)) }
	for i, pair := range [][2]term.Term{
		{k(7).UDiv(k(0)), k(255)}, {k(7).URem(k(0)), k(7)},
		{k(7).SDiv(k(0)), k(-1)}, {k(-7).SDiv(k(0)), k(1)}, {k(-128).SDiv(k(-1)), k(-128)},
		{k(-7).SDiv(k(2)), k(-3)}, {k(-7).SRem(k(2)), k(-1)},
		{k(-1).MulHiU(k(-1)), k(254)}, {k(-128).MulHiS(k(2)), k(-1)},
		{k(1).Shl(k(8)), k(0)}, {k(-2).AShr(k(200)), k(-1)},
		{k(0).Clz(), k(8)}, {k(0).Ctz(), k(8)}, {k(6).Reverse(), k(0x60)},
		{k(-1).SLt(k(0)), g.Bool(true)}, {k(1).Concat(k(2)), g.Const(16, 0x102)},
	} {
		if pair[0] != pair[1] {
			t.Errorf("row %d: got %v, want %v", i, pair[0], pair[1])
		}
	}
}

func TestColumnsAgreeWithFolding(t *testing.T) {
	rng, g := rand.New(rand.NewPCG(9, 10)), term.NewGraph()
	var e term.Evaluator
	for range 100 * *effort {
		for _, op := range termtest.Ops(rng, termtest.Width(rng)) {
			g.Reset()
			result, _ := op.Apply(g)
			if result.CrossLane() {
				continue
			}
			e.Plan(result)
			termtest.FillWave(rng, &e)
			e.Run()
			for slot, got := range e.Value(result) {
				folded := term.Substitute([]term.Term{result}, func(v term.Term) (term.Term, bool) {
					return v.K(e.Value(v)[slot]), true
				})
				if folded[0] != result.K(got) {
					t.Fatalf("%v: evaluated %#x, folded %v", result, got, folded[0])
				}
			}
		}
	}
}

func TestRunFollowsChanges(t *testing.T) {
	var e, fresh term.Evaluator
	forPrograms(500, func(p *program) {
		p.evaluate(&e)
		v := e.Vars()[p.rng.IntN(len(e.Vars()))]
		e.Set(v).Fill(termtest.Value(p.rng, v.Width()))
		e.Run()
		fresh.Plan(p.terms()...)
		for _, v := range e.Vars() {
			*fresh.Set(v) = *e.Value(v)
		}
		fresh.Run()
		for _, u := range p.terms() {
			if *e.Value(u) != *fresh.Value(u) {
				t.Fatalf("%v is stale after a change to %v", u, v)
			}
		}
	})
}

func TestPlanTakesOnlyWhatIsNeeded(t *testing.T) {
	g := term.NewGraph()
	x, unused, y := g.Var(32, false), g.Var(32, false), g.Var(32, false)
	across, sum := x.Permute(unused), y.Add(x)
	var e term.Evaluator
	e.Plan(sum, term.Term{})
	if !slices.Equal(e.Vars(), []term.Term{x, y}) || !e.Has(sum) || e.Has(across) || e.CrossLane() {
		t.Errorf("planned the variables %v; cross-lane: %v", e.Vars(), e.CrossLane())
	}
	if e.Plan(across); !e.CrossLane() || e.Has(sum) {
		t.Error("the second plan is not its own")
	}
}

func TestGraphSharesTermsAsItGrows(t *testing.T) {
	g := term.NewGraph()
	for range 2 {
		g.Reset()
		x := g.Var(32, false)
		first := chain(x, 10000)
		size := g.Len()
		if chain(x, 10000) != first || g.Len() != size || size < 30000 {
			t.Errorf("building again took the graph from %d to %d terms", size, g.Len())
		}
	}
}

func TestMisuseIsCaught(t *testing.T) {
	g := term.NewGraph()
	x, b := g.Var(32, false), g.Var(8, false)
	for name, misuse := range map[string]func(){
		"widths":    func() { x.Add(b) },
		"graphs":    func() { x.Add(term.NewGraph().Var(32, false)) },
		"condition": func() { b.Select(x, x) },
		"extract":   func() { x.Extract(30, 3) },
		"narrowing": func() { x.ZExt(8) },
		"too wide":  func() { x.ZExt(64).Concat(b) },
		"float":     func() { b.FSqrt(term.Round{}) },
		"unplanned": func() { new(term.Evaluator).Value(x) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			misuse()
		})
	}
}

// chain builds four new terms for each link.
func chain(x term.Term, links int) term.Term {
	y := x
	for i := range links {
		y = y.Add(x.K(uint64(i + 1))).Mul(y).Xor(x)
	}
	return y
}

func TestSteadyStateAllocatesNothing(t *testing.T) {
	g := term.NewGraph()
	var e term.Evaluator
	allocations := testing.AllocsPerRun(5, func() {
		g.Reset()
		x := g.Var(32, false)
		e.Plan(chain(x, 500).Shl(x).FAdd(x, term.Round{}).IsZero().Ballot().LaneBit())
		e.SetFree(x).Fill(1)
		e.Run()
		e.RunFree()
	})
	if allocations != 0 {
		t.Errorf("%v allocations a case", allocations)
	}
}

func BenchmarkBuild100Terms(b *testing.B) {
	g := term.NewGraph()
	for b.Loop() {
		g.Reset()
		chain(g.Var(32, false), 25)
	}
}

func BenchmarkColumn(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, op := range termtest.Ops(rng, 32) {
		b.Run(op.Name, func(b *testing.B) {
			result, operands := op.Apply(term.NewGraph())
			var e term.Evaluator
			e.Plan(result)
			termtest.FillWave(rng, &e)
			for b.Loop() {
				e.Set(operands[0])
				e.Run()
			}
		})
	}
}
