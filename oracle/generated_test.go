package oracle_test

import (
	"testing"

	"github.com/difftest/difftest/gen"
	"github.com/difftest/difftest/internal/fold"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/oracle"
)

func newGenerator(tb testing.TB) *gen.Generator {
	tb.Helper()
	g, err := gen.New(gen.Options{Seed: 1, Release: prog.NewestRelease})
	if err != nil {
		tb.Fatal(err)
	}
	return g
}

// A row without a semantic function fails here, as the generators reach every row.
func TestEveryGeneratedCaseHasAMeaning(t *testing.T) {
	g, judge := newGenerator(t), oracle.NewJudge()
	var arena prog.Arena
	for i := range uint64(30000) {
		arena.Reset()
		if _, err := judge.Eval(g.Case(i, &arena), nil); err != nil {
			t.Fatalf("case %d: %v", i, err)
		}
	}
}

// BenchmarkCheck judges our engine's rewrites, for profiling the oracle alone.
func BenchmarkCheck(b *testing.B) {
	g, judge := newGenerator(b), oracle.NewJudge()
	engine, err := fold.New("")
	if err != nil {
		b.Fatal(err)
	}
	var arena prog.Arena
	for i := uint64(0); b.Loop(); i++ {
		arena.Reset()
		before := g.Case(i, &arena)
		if after := arena.Clone(before); engine.Fold(after) {
			judge.Check(before, after)
		}
	}
}
