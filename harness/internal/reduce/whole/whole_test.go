package whole_test

import (
	"bytes"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/difftest/difftest/gen"
	"github.com/difftest/difftest/harness/internal/batch"
	"github.com/difftest/difftest/harness/internal/reduce/whole"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax/ir"
	"github.com/difftest/difftest/internal/testenv"
)

// reduce keeps each candidate whose text fails.
func reduce(t *testing.T, text string, keep []string, rounds int, fails func(text string) bool) string {
	t.Helper()
	m, err := ir.ReadDraft([]byte(text), "")
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	r := whole.Reducer{Keep: keep, Rounds: rounds, Accept: func(*whole.Candidate) (bool, error) { return true, nil }}
	r.Test = func(candidates []*whole.Candidate) error {
		for _, c := range candidates {
			c.Fails = fails(c.Text)
		}
		return nil
	}
	best, err := r.Reduce(whole.Candidate{Module: m})
	if err != nil {
		t.Fatal(err)
	}
	return best.Module.Text()
}

func program(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("../../../testdata/programs", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestOnlyWhatIsNeededStays(t *testing.T) {
	for _, c := range []struct {
		file        string
		keep, needs []string
		most        int
		lacks       string
	}{
		{"vectorizer_narrow_index_distance_wraps.ll", nil, []string{"add nuw i8", ", 121"}, 2, "kernel"},
		{"vectorizer_narrow_index_distance_wraps.ll", []string{"%x"}, []string{"icmp ult"}, 5, "load"},
		{"barrier_in_loop_loses_lds_wait.ll", nil, []string{"call void @llvm.amdgcn.s.barrier"}, 3, "phi"},
		{"structurizer_hoisted_value_overwritten.ll", nil, []string{"switch"}, 3, "load"},
		{"pk_inline_minus_one_high_lane.ll", nil, []string{"uadd.sat"}, 2, "<"},
	} {
		got := reduce(t, program(t, c.file), c.keep, 200, func(text string) bool {
			return containsAll(text, c.needs)
		})
		if strings.Count(got, "\n  ") > c.most || strings.Contains(got, c.lacks) || !containsAll(got, c.needs) || !containsAll(got, c.keep) {
			t.Errorf("%s, for %q, is reduced to\n%s", c.file, c.needs, got)
		}
	}
}

func TestABarrierKeepsItsAcquiringFence(t *testing.T) {
	for needs, fences := range map[string]int{"call void @llvm.amdgcn.s.barrier": 1, "store": 0} {
		got := reduce(t, program(t, "barrier_in_loop_loses_lds_wait.ll"), nil, 200, func(text string) bool { return strings.Contains(text, needs) })
		if strings.Count(got, "fence") != fences || strings.Count(got, "acquire") != fences {
			t.Errorf("for %q, it is reduced to\n%s", needs, got)
		}
	}
}

func containsAll(text string, parts []string) bool {
	for _, part := range parts {
		if !strings.Contains(text, part) {
			return false
		}
	}
	return true
}

// Whichever candidates pass, the next are valid IR, and have no undef that the program lacked.
func TestCandidatesAreValid(t *testing.T) {
	opt, _ := testenv.LLVM(t, prog.NewestRelease)
	kernels, err := gen.NewKernels(gen.Options{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	random, texts := rand.New(rand.NewPCG(1, 2)), map[int]string{}
	for index := range uint64(40) {
		original := kernels.Case(index).Text
		reduce(t, original, nil, 25, func(text string) bool {
			if strings.Contains(text, "undef ") && !strings.Contains(original, "undef ") {
				t.Fatalf("case %d has gained an undef:\n%s", index, text)
			}
			if batch.CanJoin(text) {
				texts[len(texts)] = text
			}
			return random.IntN(40) == 0
		})
	}
	verify := exec.CommandContext(t.Context(), opt, "-mtriple=amdgcn-amd-amdhsa", "-passes=verify", "-disable-output")
	verify.Stdin = bytes.NewReader(batch.Join(texts))
	if out, err := verify.CombinedOutput(); err != nil || len(texts) < 1000 {
		t.Errorf("of %d candidates: %v\n%.2000s", len(texts), err, out)
	}
}
