package gen_test

import (
	"testing"

	"github.com/difftest/difftest/gen"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax"
)

func generator(t testing.TB, options gen.Options) *gen.Generator {
	t.Helper()
	g, err := gen.New(options)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// each calls visit with the first n cases, each of which lives until the next call.
func each(g *gen.Generator, n int, visit func(f *prog.Func)) {
	var arena prog.Arena
	for i := range n {
		arena.Reset()
		visit(g.Case(uint64(i), &arena))
	}
}

func text(f *prog.Func) string {
	named := f.Clone()
	named.Name = "f"
	return string(syntax.Print([]*prog.Func{named}, f.Release))
}

func mustBeValid(t testing.TB, f *prog.Func) {
	t.Helper()
	if err := prog.Validate(f); err != nil {
		t.Fatalf("LLVM %d, family %s: %v\n%s", f.Release, f.Family, err, text(f))
	}
}

func TestCasesAreValidInEveryRelease(t *testing.T) {
	for release := prog.OldestRelease; release <= prog.NewestRelease; release++ {
		each(generator(t, gen.Options{Seed: uint64(release), Release: release}), 20_000, func(f *prog.Func) {
			mustBeValid(t, f)
		})
	}
}

func BenchmarkCase(b *testing.B) {
	for _, lang := range []string{"ir", "mir"} {
		b.Run(lang, func(b *testing.B) {
			g := generator(b, gen.Options{Only: []string{lang}})
			var arena prog.Arena
			var index uint64
			b.ReportAllocs()
			for b.Loop() {
				arena.Reset()
				g.Case(index, &arena)
				index++
			}
		})
	}
}
