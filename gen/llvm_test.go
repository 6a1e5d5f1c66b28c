package gen_test

import (
	"bytes"
	"fmt"
	"os/exec"
	"slices"
	"testing"

	"github.com/difftest/difftest/gen"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax"
	"github.com/difftest/difftest/internal/testenv"
)

// sample returns cases of many runs, with distinct names.
func sample(t *testing.T, options gen.Options, n int) (funcs []*prog.Func) {
	g, arena := generator(t, options), new(prog.Arena)
	for i := range n {
		f := g.Case(uint64(i)*gen.RunLength/4, arena)
		f.Name = fmt.Sprint("f", i)
		funcs = append(funcs, f)
	}
	return funcs
}

func mustAccept(t *testing.T, funcs []*prog.Func, release int, tool string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), tool, args...)
	var complaints bytes.Buffer
	cmd.Stdin, cmd.Stderr = bytes.NewReader(syntax.Print(funcs, release)), &complaints
	if err := cmd.Run(); err != nil || complaints.Len() > 0 {
		t.Errorf("%v: %v\n%.3000s", cmd, err, &complaints)
	}
}

func TestLLVMAcceptsTheCases(t *testing.T) {
	for _, release := range testenv.Releases(t) {
		opt, llc := testenv.LLVM(t, release)
		options := gen.Options{Seed: uint64(release), Release: release, Only: []string{"ir"}}
		mustAccept(t, sample(t, options, 800), release, opt, "-mtriple=amdgcn--", "-S", "-passes=verify")

		// A process serves one target, so the releases share the processors out.
		cpus := slices.DeleteFunc(slices.Collect(prog.CampaignCPUs().Each()), func(cpu prog.CPU) bool { return cpu.Since() > release })
		options.Only, options.CPUs = []string{"mir"}, cpus[release%len(cpus)]
		byTarget := map[prog.Setting][]*prog.Func{}
		for _, f := range sample(t, options, 400) {
			s := prog.Setting{Lang: prog.MIR, Target: f.Target, Features: f.Features, Pass: "none"}
			byTarget[s] = append(byTarget[s], f)
		}
		for s, funcs := range byTarget {
			mustAccept(t, funcs, release, llc, append(syntax.RunArgs(s, release), "-x", "mir")...)
		}
	}
}
