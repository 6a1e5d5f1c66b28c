package harness

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"slices"
	"testing"

	"github.com/difftest/difftest/gen"
	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/syntax"
	"github.com/difftest/difftest/internal/testenv"
)

func TestEveryReleaseAndOurReaderTakeTheKernels(t *testing.T) {
	for _, release := range testenv.Releases(t) {
		text, err := (&Campaign{Seed: uint64(release)}).KernelFile(release, gen.KernelRunLength)
		if err != nil {
			t.Fatal(err)
		}
		opt, _ := testenv.LLVM(t, release)
		verify := exec.CommandContext(t.Context(), opt, "-disable-output", "-data-layout=A5")
		verify.Stdin = bytes.NewReader(text)
		if out, err := verify.CombinedOutput(); err != nil {
			t.Errorf("LLVM %d: %v\n%s", release, err, out)
		}
		m, err := syntax.Build{}.ReadModule("cases", text)
		if err != nil || len(m.Entries()) != gen.KernelRunLength {
			t.Errorf("LLVM %d: our reader does not find every case: %v", release, err)
		}
	}
}

func TestKernelsDependOnNeitherWorkersNorShards(t *testing.T) {
	tools := toolchains(t, prog.NewestRelease)
	run := func(workers int, shard result.Shard) result.Subject {
		c := Campaign{Config: Config{LLVM: tools, Workers: workers}, Seed: 3, First: gen.KernelRunLength - 20, Cases: 40, Shard: shard, Only: []string{gen.Backend}}
		report, err := c.Run(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		report.Subjects[0].ToolCPUSeconds = 0
		return report.Subjects[0]
	}
	whole, merged := run(2, result.Shard{}), run(1, result.Shard{Index: 1, Count: 2})
	if merged.Counts.Total() != 20 || whole.Counts.Judged() < 36 {
		t.Fatalf("one shard of two has %v, and the whole %v", merged.Counts, whole.Counts)
	}
	merged.Merge(run(1, result.Shard{Index: 2, Count: 2}))
	want, _ := json.Marshal(whole)
	if got, _ := json.Marshal(merged); !bytes.Equal(got, want) {
		t.Errorf("the shards give\n%s\nand the whole\n%s", got, want)
	}
}

func TestMix(t *testing.T) {
	both, onlyOpt := []*llvm.Toolchain{{Opt: "opt", LLC: "llc"}}, []*llvm.Toolchain{{Opt: "opt"}}
	const n = 100 * (foldsPerKernel + 1)
	for name, c := range map[string]struct {
		Campaign
		kernels int
	}{
		"no LLVM":           {Campaign{}, 0},
		"the default":       {Campaign{Config: Config{LLVM: both}}, 100},
		"a corpus of folds": {Campaign{Config: Config{LLVM: both}, Corpus: []*prog.Func{{}}}, 0},
		"only opt":          {Campaign{Config: Config{LLVM: onlyOpt}}, 0},
		"a pass":            {Campaign{Config: Config{LLVM: both, Passes: []string{prog.FoldOperands}}}, 0},
		"both languages":    {Campaign{Config: Config{LLVM: both}, Only: []string{"ir", "mir"}}, 0},
		"an opcode":         {Campaign{Config: Config{LLVM: both}, Only: []string{"ldexp"}}, 0},
		"the back end":      {Campaign{Config: Config{LLVM: both}, Only: []string{"backend"}}, n},
		"a level":           {Campaign{Config: Config{LLVM: both}, Codegen: []string{"O0"}}, n},
		"folds and calls":   {Campaign{Config: Config{LLVM: both}, Only: []string{"mir", "calls"}}, 100},
	} {
		c.Cases = n
		if got, err := c.mix(true); err != nil || got.kernels.end-got.kernels.first != c.kernels || got.folds.end-got.folds.first != n-c.kernels {
			t.Errorf("%s: got %+v and %v, want %d cases for the back end", name, got, err, c.kernels)
		}
	}
	if got, err := (&Campaign{Config: Config{LLVM: both}, Cases: n}).mix(false); err != nil || !got.kernels.isEmpty() {
		t.Errorf("without a disassembler: got %+v and %v, want only folds", got, err)
	}
}

func TestKernelRunsKeepPaceWithTheFolds(t *testing.T) {
	const size = 2 * foldsPerKernel * gen.KernelRunLength
	chunks := []chunk{{{{0, size}}}, {{{size, 2 * size}}}}
	var got []int
	for task := range (&kernelRuns{cases: span{0, 5 * gen.KernelRunLength}}).among(slices.Values(chunks)) {
		got = append(got, task.kernels.end/gen.KernelRunLength)
	}
	if want := []int{0, 1, 2, 0, 3, 4, 5}; !slices.Equal(got, want) {
		t.Errorf("got the runs %v, want %v, where 0 is a chunk of folds", got, want)
	}
}
