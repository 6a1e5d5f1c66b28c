package gen_test

import (
	"math/rand/v2"
	"testing"

	"github.com/difftest/difftest/gen"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/verify"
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
	if err := verify.Func(f); err != nil {
		t.Fatalf("LLVM %d, family %s: %v\n%s", f.Release, f.Family, err, text(f))
	}
}

func TestCasesAreValidInEveryRelease(t *testing.T) {
	for release := prog.OldestRelease; release <= prog.NewestRelease; release++ {
		each(generator(t, gen.Options{Seed: uint64(release), Release: release}), 10_000, func(f *prog.Func) {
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

func TestCaseDependsOnlyOnOptionsAndIndex(t *testing.T) {
	const n = 3000
	options := gen.Options{Seed: 7, Corpus: corpusOf(t)}
	var inOrder []string
	each(generator(t, options), n, func(f *prog.Func) { inOrder = append(inOrder, text(f)) })

	shuffled, reseeded := generator(t, options), generator(t, gen.Options{Seed: 8})
	var arena prog.Arena
	same := 0
	for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(n) {
		if got := text(shuffled.Case(uint64(i), &arena)); got != inOrder[i] {
			t.Fatalf("case %d out of order:\n%s\nin order:\n%s", i, got, inOrder[i])
		}
		if text(reseeded.Case(uint64(i), &arena)) == inOrder[i] {
			same++
		}
	}
	if same > n/100 {
		t.Errorf("another seed repeats %d of %d cases", same, n)
	}
}

func TestRunsShareTheirSettingAndPassAcrossReleases(t *testing.T) {
	newest, oldest := generator(t, gen.Options{Seed: 3}), generator(t, gen.Options{Seed: 3, Release: prog.OldestRelease})
	var arena prog.Arena
	var first prog.Setting
	for i := range uint64(200 * gen.RunLength) {
		arena.Reset()
		setting := newest.Case(i, &arena).Setting
		if i%gen.RunLength == 0 {
			first = setting
		}
		if setting != first {
			t.Fatalf("case %d has %+v, but its run began with %+v", i, setting, first)
		}
		if old := oldest.Case(i, &arena); old.Pass != setting.Pass || old.Target != setting.Target && setting.Target.CPU.Since() == prog.OldestRelease {
			t.Fatalf("case %d has %+v in one release and %+v in another", i, old.Setting, setting)
		}
	}
}

func TestEveryRowFamilyAndTargetIsReached(t *testing.T) {
	seen := make([]bool, prog.OpCount())
	families, targets := map[string]bool{}, map[prog.Target]bool{}
	each(generator(t, gen.Options{Seed: 1}), 400_000, func(f *prog.Func) {
		families[f.Family], targets[f.Target] = true, true
		for i := range f.Insts {
			seen[f.Insts[i].Op] = true
		}
	})
	for op := range prog.Ops() {
		if !seen[op.Op] && isGenerated(op) && !isRareCompare(op) {
			t.Errorf("%s never appears", op.Name)
		}
	}
	for _, name := range gen.Families() {
		if families[name] == (name == "corpus") {
			t.Errorf("family %s appears: %t", name, families[name])
		}
	}
	if len(targets) != 17 {
		t.Errorf("targets: %v", targets)
	}
}

// isGenerated leaves out the other ways to end a function, and rows that the newest release dropped.
func isGenerated(op *prog.Info) bool {
	otherEnd := op.Unit == prog.Pseudo && op.Is(prog.Observes) && op.Name != "S_ENDPGM"
	return !otherEnd && op.Name != "unreachable" && op.Name != "insertvalue" && op.In(prog.NewestRelease, prog.AllCPUs)
}

// isRareCompare holds of hundreds of rows that differ from a commoner one only in their condition.
func isRareCompare(op *prog.Info) bool {
	return op.IsCompare() && op.Is(prog.WritesExec) && op.Sources[0].Bits != 32 && op.Pred != prog.Less
}

func TestCasesAreSmallAndHaveLittleDeadCode(t *testing.T) {
	var flow prog.Flow
	var cases, insts, dead, long int
	each(generator(t, gen.Options{Seed: 2}), 20_000, func(f *prog.Func) {
		flow.Analyze(f)
		cases, insts = cases+1, insts+len(f.Insts)
		for _, live := range flow.Live {
			if !live {
				dead++
			}
		}
		if len(f.Insts) > 24 {
			long++
		}
	})
	if insts > 10*cases || dead > insts/20 || long > cases/50 {
		t.Errorf("%d cases have %d instructions, %d of them dead; %d cases are long", cases, insts, dead, long)
	}
}

func TestSteadyStateAllocatesNothing(t *testing.T) {
	g := generator(t, gen.Options{Seed: 4})
	var arena prog.Arena
	batch := func() {
		for i := range uint64(5000) {
			arena.Reset()
			g.Case(i, &arena)
		}
	}
	// A reason that CheckInst formats may allocate, which a handful of cases meet.
	if allocations := testing.AllocsPerRun(1, batch); allocations > 50 {
		t.Errorf("5000 cases allocate %.0f times", allocations)
	}
}

func TestAnyBytesSpellAValidCase(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	distinct := map[string]bool{}
	const n = 6000
	for i := range n {
		data := make([]byte, random.IntN(300))
		for j := range data {
			data[j] = byte(random.Uint32())
			if i < 256 { // a source that always gives one answer must not keep a loop going
				data[j] = byte(i)
			}
		}
		f := gen.FromBytes(data, random.IntN(30))
		mustBeValid(t, f)
		distinct[text(f)] = true
	}
	if len(distinct) < n*3/4 {
		t.Errorf("only %d of %d cases differ", len(distinct), n)
	}
}

func FuzzFromBytes(f *testing.F) {
	f.Add([]byte{}, 22)
	f.Add([]byte("any bytes spell a case, and every case is valid"), 14)
	f.Fuzz(func(t *testing.T, data []byte, release int) { mustBeValid(t, gen.FromBytes(data, release)) })
}
