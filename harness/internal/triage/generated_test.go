package triage

import (
	"testing"

	"github.com/difftest/difftest/gen"
	"github.com/difftest/difftest/harness/internal/subject"
	"github.com/difftest/difftest/internal/fold"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/oracle"
)

// With each planted fault, what is shown of generated cases is small, can be read back, and has the same id by itself.
func TestExamplesOfPlantedFaults(t *testing.T) {
	const cases, maxInsts = 8000, 16
	g, err := gen.New(gen.Options{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	var arena prog.Arena
	funcs := make([]*prog.Func, cases)
	for i := range funcs {
		funcs[i] = g.Case(uint64(i), &arena)
		funcs[i].Name = "f"
	}
	judge, shown := oracle.NewJudge(), 0
	for _, plant := range fold.Plants() {
		s, err := subject.Engine(plant, prog.NewestRelease)
		if err != nil {
			t.Fatal(err)
		}
		outputs, err := s.Rewrite(t.Context(), funcs)
		if err != nil {
			t.Fatal(err)
		}
		var failures []Case
		for i, f := range funcs {
			if outcome := subject.Judge(judge, f, outputs[i]); outcome.Verdict.Fails(false) {
				failures = append(failures, Case{Index: i, Before: f, Output: outputs[i], Outcome: outcome})
			}
		}
		findings := grouped(t, s, Options{Reduce: true}, failures)
		for _, f := range findings {
			t.Logf("%s: %d hits of %s %s", plant, f.Hits, f.Verdict, f.Title)
			again := grouped(t, s, Options{Reduce: true, Each: true}, failing(t, s, read(t, "f"+f.Extension(), f.Before, s.Release())))[0]
			if !f.Reduced || len(f.Func.Insts) >= maxInsts || again.ID != f.ID {
				t.Errorf("%s: %q, reduced %v, is %q by itself:\n%s", plant, f.Title, f.Reduced, again.Title, f.Before)
			}
		}
		shown += len(findings)
	}
	if shown < len(fold.Plants())/2 {
		t.Errorf("only %d findings", shown)
	}
}
