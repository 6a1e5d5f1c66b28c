package fold_test

import (
	"math/rand/v2"
	"testing"

	"github.com/difftest/difftest/internal/fold"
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

// Windows of sources around the edges of each format, and elsewhere. `make exhaustive` tries every float.
func TestLdexpArithmeticMatchesTheOracle(t *testing.T) {
	const window = 512
	e, judge, random := newEngine(t, ""), oracle.NewJudge(), rand.New(rand.NewPCG(1, 2))
	for i, source := range []prog.Scalar{prog.Float, prog.Double} {
		fractionBits := [...]int{23, 52}[i]
		sign, minNormal := uint64(1)<<(source.Bits()-1), uint64(1)<<fractionBits
		for _, sweep := range fold.Sweeps(source) {
			centres := []uint64{window, minNormal, 2 * minNormal, 3 * minNormal, sign - minNormal, sign, sign + minNormal}
			for range 16 {
				centres = append(centres, window+random.Uint64N(sign-2*window))
			}
			evaluate := e.Evaluator(sweep)
			for _, centre := range centres {
				if x, differs, err := judge.Sweep(sweep, centre-window, centre+window-1, evaluate); differs || err != nil {
					t.Fatalf("%#x gives %#x (%v) under %+v in%s", x, evaluate(x), err, sweep.Mode, text(sweep))
				}
			}
		}
	}
}
