package fold_test

import (
	"testing"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/oracle"
)

func TestOracleAcceptsEveryRewrite(t *testing.T) {
	for _, release := range []int{prog.OldestRelease, 17, prog.NewestRelease} {
		e, g, judge := newEngine(t, ""), newGenerator(t, 3, release), oracle.NewJudge()
		var arena prog.Arena
		var counts result.Counts
		for i := range uint64(30_000) {
			arena.Reset()
			f := g.Case(i, &arena)
			folded := arena.Clone(f)
			e.Fold(folded)
			outcome := judge.Check(f, folded)
			if counts[outcome.Verdict]++; outcome.Verdict.Fails(false) {
				t.Fatalf("release %d, case %d: %v%s%s", release, i, outcome.Verdict, text(f), text(folded))
			}
		}
		if counts.Judged() < counts.Total()*99/100 {
			t.Errorf("release %d: only %d of %d cases were judged", release, counts.Judged(), counts.Total())
		}
	}
}
