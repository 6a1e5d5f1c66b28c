package syntax_test

import (
	"bytes"
	"strconv"
	"testing"

	"github.com/difftest/difftest/gen"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax"
	"github.com/difftest/difftest/internal/testenv"
)

func generatedIR(t *testing.T, release, count int) []*prog.Func {
	t.Helper()
	g, err := gen.New(gen.Options{Seed: uint64(release), Release: release, Only: []string{"ir"}})
	if err != nil {
		t.Fatal(err)
	}
	funcs, arena := make([]*prog.Func, count), new(prog.Arena)
	for i := range funcs {
		// A stride reaches more settings than neighbouring cases have.
		funcs[i] = g.Case(uint64(7*i), arena)
		funcs[i].Name = "f" + strconv.Itoa(i)
	}
	return funcs
}

func TestGeneratedIRRoundTrips(t *testing.T) {
	var before, after prog.Flow
	for release := prog.OldestRelease; release <= prog.NewestRelease; release++ {
		funcs := generatedIR(t, release, 2000)
		file := mustRead(t, "t.ll", string(syntax.Print(funcs, release)), syntax.Options{Release: release})
		if mustBeValid(t, file, len(funcs)); t.Failed() {
			return
		}
		for i, back := range file.Funcs() {
			before.Analyze(funcs[i])
			after.Analyze(back)
			text := syntax.Print(funcs[i:i+1], release)
			if back.Setting != funcs[i].Setting || before.Observed != after.Observed || !bytes.Equal(syntax.Print([]*prog.Func{back}, release), text) {
				t.Fatalf("LLVM %d:\n%s\nwas %+v\nis  %+v", release, text, funcs[i], back)
			}
		}
	}
}

func TestWhatInstCombineMakesOfGeneratedIRIsRead(t *testing.T) {
	for _, release := range testenv.Releases(t) {
		funcs := generatedIR(t, release, 1000)
		mustBeValid(t, rewrite(t, funcs, release), len(funcs))
	}
}
