package triage

import (
	"slices"
	"testing"

	"github.com/difftest/difftest/internal/record"
)

func shelfOf(t *testing.T, patterns ...string) record.Shelf {
	t.Helper()
	r := &record.Record{ID: "00c0ffee", Title: "a title for people"}
	for _, text := range patterns {
		p, err := record.ParsePattern(text)
		if err != nil {
			t.Fatal(err)
		}
		r.Patterns = append(r.Patterns, p)
	}
	return record.Shelf{{r}}
}

func recordedCases(findings []Finding) []int {
	var cases []int
	for _, f := range findings {
		if f.Recorded {
			cases = append(cases, f.Cases...)
		}
	}
	return slices.Sorted(slices.Values(cases))
}

func TestARecordCoversItsRewriteAndNothingElse(t *testing.T) {
	const scc = ", implicit-def dead $scc"
	s := newFaulty()
	cases := append(mixedCases(t, s), failing(t, s,
		around(t, "S_OR_B32 %stack.0, 0"+scc),                                   // both bugs in one instruction
		around(t, "S_OR_B32 %a, 0"+scc+"\n    %d:sreg_32 = S_BREV_B32 %w.sub1"), // and one beside a crash
	)...)
	for i := range cases {
		cases[i].Index = i
	}
	for pattern, want := range map[string][]int{
		"si-fold-operands miscompile of op=or gone with arg=0":     {0, 1, 2, 5},
		"si-fold-operands miscompile of op=or gone with arg=frame": {3},
		"si-fold-operands crash of op=reverse with arg=subreg":     {4},
		"si-fold-operands miscompile of op=and gone with arg=0":    nil,
		"peephole-opt miscompile of op=or gone with arg=0":         nil,
		// This fits every case, but they fail without it too.
		"si-fold-operands miscompile of op=add with arg=77": nil,
	} {
		findings := grouped(t, s, Options{Reduce: true, Records: shelfOf(t, pattern)}, cases)
		hits := 0
		for _, f := range findings {
			hits += f.Hits
		}
		if got := recordedCases(findings); !slices.Equal(got, want) || hits != len(cases) {
			t.Errorf("%s: it has the cases %v, want %v; %d hits in all", pattern, got, want, hits)
		}
	}
}

func TestDerivedPatternsCoverTheirOwnCases(t *testing.T) {
	s := newFaulty()
	cases := mixedCases(t, s)
	for _, f := range grouped(t, s, Options{Reduce: true}, cases) {
		again := grouped(t, s, Options{Reduce: true, Records: shelfOf(t, f.Patterns...)}, cases)
		if got := recordedCases(again); !slices.Equal(got, slices.Sorted(slices.Values(f.Cases))) {
			t.Errorf("%q has the cases %v, want %v", f.Patterns, got, f.Cases)
		}
	}
}
