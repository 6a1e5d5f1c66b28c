package fold_test

import (
	"slices"
	"strconv"
	"testing"

	"github.com/difftest/difftest/gen"
	"github.com/difftest/difftest/internal/fold"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/verify"
	"github.com/difftest/difftest/internal/syntax"
)

func newEngine(t testing.TB, plant string) *fold.Engine {
	t.Helper()
	e, err := fold.New(plant)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func newGenerator(t testing.TB, seed uint64, release int) *gen.Generator {
	t.Helper()
	g, err := gen.New(gen.Options{Seed: seed, Release: release})
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func text(f *prog.Func) string {
	s := "\n"
	for i := range f.Insts {
		s += syntax.Inst(f, i) + "\n"
	}
	return s
}

func TestGeneratedCases(t *testing.T) {
	const cases = 100_000
	for _, release := range []int{prog.OldestRelease, prog.NewestRelease} {
		e, g := newEngine(t, ""), newGenerator(t, 1, release)
		var arena prog.Arena
		var before, after prog.Flow
		rewritten := 0
		for i := range uint64(cases) {
			arena.Reset()
			f := g.Case(i, &arena)
			folded := arena.Clone(f)
			changed := e.Fold(folded)
			if err := verify.Func(folded); err != nil {
				t.Fatalf("case %d: %v%s%s", i, err, text(f), text(folded))
			}
			before.Analyze(f)
			after.Analyze(folded)
			if before.Observed != after.Observed {
				rewritten++
				if !changed {
					t.Fatalf("case %d changed, and Fold said that it had not", i)
				}
			}
		}
		t.Logf("release %d: %d of %d cases rewritten", release, rewritten, cases)
		if rewritten < cases*30/100 {
			t.Errorf("release %d: only %d of %d cases were rewritten", release, rewritten, cases)
		}
		for i, name := range fold.Rules() {
			t.Logf("%s fired %d times", name, e.Fired()[i])
			if e.Fired()[i] == 0 {
				t.Errorf("release %d: %s never fired", release, name)
			}
		}
	}
}

func TestEachRuleFiresOnItsInstances(t *testing.T) {
	for i, name := range fold.Rules() {
		e := newEngine(t, "")
		e.Only(name)
		instances, _ := fold.Instances(name)
		for _, f := range instances {
			folded := f.Clone()
			e.Fold(folded)
			if err := verify.Func(folded); err != nil {
				t.Fatalf("%s: %v%s%s", name, err, text(f), text(folded))
			}
		}
		t.Logf("%s: %d instances, fired %d times", name, len(instances), e.Fired()[i])
		for j, count := range e.Fired() {
			if (count > 0) != (i == j) {
				t.Errorf("with only %s on, %s fired %d times", name, fold.Rules()[j], count)
			}
		}
	}
}

func TestNamesAreDistinct(t *testing.T) {
	for _, names := range [][]string{fold.Rules(), fold.Plants()} {
		slices.Sort(names)
		if len(slices.Compact(slices.Clone(names))) != len(names) {
			t.Errorf("a name occurs twice in %v", names)
		}
	}
	if len(fold.Plants()) < 20 || !slices.Contains(fold.Plants(), "live-scc") {
		t.Errorf("the plants are %v", fold.Plants())
	}
	if _, err := fold.New("no-such-fault"); err == nil {
		t.Error("an unknown plant was accepted")
	}
}

func someCases(t testing.TB) []*prog.Func {
	g, kept := newGenerator(t, 2, 0), new(prog.Arena)
	cases := make([]*prog.Func, 4096)
	for i := range cases {
		cases[i] = g.Case(uint64(8*i), kept)
	}
	return cases
}

func TestSteadyStateDoesNotAllocate(t *testing.T) {
	e, cases := newEngine(t, ""), someCases(t)
	var arena prog.Arena
	allocations := testing.AllocsPerRun(3, func() {
		for _, f := range cases {
			arena.Reset()
			e.Fold(arena.Clone(f))
		}
	})
	if allocations > 0 {
		t.Errorf("%v allocations in %d cases", allocations, len(cases))
	}
}

func BenchmarkCloneAndFold(b *testing.B) {
	e, cases := newEngine(b, ""), someCases(b)
	var arena prog.Arena
	for i := 0; b.Loop(); i++ {
		arena.Reset()
		e.Fold(arena.Clone(cases[i%len(cases)]))
	}
}

// The time for an instruction must not grow with the function.
func BenchmarkLongChain(b *testing.B) {
	for _, n := range []int{1_000, 100_000} {
		f := &prog.Func{Setting: prog.Setting{Lang: prog.MIR, Target: prog.DefaultTarget(prog.GFX900), Release: prog.NewestRelease}}
		value := prog.Immediate(1)
		for range n {
			in := prog.Inst{Op: prog.MustOp("S_NOT_B32"), Args: []prog.Operand{value}}
			value = f.NewValue(prog.Value{Class: prog.SReg32})
			in.Defs[0] = value
			f.Insts = append(f.Insts, in)
		}
		f.Insts = append(f.Insts, prog.Inst{Op: prog.MustOp("S_ENDPGM"), Args: []prog.Operand{value}})
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			e := newEngine(b, "")
			var arena prog.Arena
			for b.Loop() {
				arena.Reset()
				folded := arena.Clone(f)
				if e.Fold(folded); len(folded.Insts) != 2 {
					b.Fatalf("%d instructions are left", len(folded.Insts))
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/instruction")
		})
	}
}
