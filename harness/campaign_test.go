package harness

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/difftest/difftest/gen"
	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/syntax"
	"github.com/difftest/difftest/internal/testenv"
)

func toolchains(t testing.TB, majors ...int) []*llvm.Toolchain {
	t.Helper()
	var all []*llvm.Toolchain
	for _, major := range majors {
		testenv.LLVM(t, major)
		found, err := llvm.Find(t.Context(), strconv.Itoa(major))
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, found...)
	}
	return all
}

func mustRun(t testing.TB, c Campaign) *result.Report {
	t.Helper()
	report, err := c.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// sameReports compares all but the time that was used.
func sameReports(t *testing.T, what string, a, b *result.Report) {
	t.Helper()
	var texts [2]string
	for i, report := range []*result.Report{a, b} {
		for k := range report.Subjects {
			report.Subjects[k].ToolCPUSeconds = 0
		}
		data, err := json.MarshalIndent(report, "", " ")
		if err != nil {
			t.Fatal(err)
		}
		texts[i] = string(data)
	}
	if diff := udiff.Unified("a", "b", texts[0], texts[1]); diff != "" {
		t.Errorf("%s:\n%.3000s", what, diff)
	}
}

func testWorkersAndShards(t *testing.T, c Campaign) {
	c.Workers = 1
	whole := mustRun(t, c)
	if len(whole.NewFailures()) == 0 || whole.Cases != c.Cases {
		t.Fatalf("%d cases and %d failures are too few to compare", whole.Cases, len(whole.NewFailures()))
	}
	c.Workers = 5
	var merged *result.Report
	for _, index := range []int{3, 1, 2} {
		c.Shard = result.Shard{Index: index, Count: 3}
		part := mustRun(t, c)
		if part.Cases == 0 {
			t.Errorf("shard %d has no case", index)
		}
		if merged == nil {
			merged, part.Shard = part, result.Shard{}
		} else {
			merged.Merge(part)
		}
	}
	sameReports(t, "one worker against three shards of five workers", whole, merged)
}

func TestEngineResultsDependOnNeitherWorkersNorShards(t *testing.T) {
	testWorkersAndShards(t, Campaign{Config: Config{Plant: "live-scc", Reduce: true}, Seed: 7, Cases: 40001})
}

func TestLLVMResultsDependOnNeitherWorkersNorShards(t *testing.T) {
	config := Config{LLVM: toolchains(t, 14), Reduce: true, CPUs: prog.GFX900, Passes: []string{prog.FoldOperands, prog.Shrink, prog.InstCombine}}
	testWorkersAndShards(t, Campaign{Config: config, Seed: 7, Cases: 3000})
}

func TestASubjectDoesNotDependOnTheOthers(t *testing.T) {
	c := Campaign{Config: Config{LLVM: toolchains(t, 14, 22), CPUs: prog.GFX900, Passes: []string{prog.FoldOperands}}, Seed: 3, Cases: 1500}
	both := mustRun(t, c)
	for _, f := range both.NewFailures() {
		if len(f.BySubject) != 2 || f.BySubject[f.Subject] != f.Verdict {
			t.Errorf("finding %s was not replayed on both releases: %v", f.ID, f.BySubject)
		}
	}
	c.LLVM = c.LLVM[:1]
	one := mustRun(t, c)
	both.Findings = slices.DeleteFunc(both.Findings, func(f result.Finding) bool { return f.Release == 22 })
	for i := range both.Findings {
		both.Findings[i].BySubject = nil
	}
	both.Subjects = both.Subjects[:2]
	sameReports(t, "LLVM 14 with and without 22", both, one)

	var rewritten, subjectOnly int
	for _, op := range one.Subjects[1].Opcodes {
		rewritten, subjectOnly = rewritten+op.Rewritten, subjectOnly+op.SubjectOnly
	}
	if subjectOnly == 0 || subjectOnly >= rewritten {
		t.Errorf("LLVM rewrote %d opcodes, %d of them unlike our engine; want some, but not all", rewritten, subjectOnly)
	}
}

func TestShardsSplitTheCasesExactly(t *testing.T) {
	g, err := gen.New(gen.Options{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 5 {
		first := blockSize - random.IntN(10000)
		cases, shards := span{first, first + 1 + random.IntN(200000)}, 1+random.IntN(7)
		times := make([]int, cases.end+gen.RunLength)
		for index := range shards {
			for p := range newSchedule(g, cases, result.Shard{Index: index + 1, Count: shards}).chunks(nil) {
				for _, run := range slices.Concat(p...) {
					for i := run.first; i < run.end; i++ {
						times[i]++
					}
				}
			}
		}
		for i, n := range times {
			if inside := cases.first <= i && i < cases.end; inside && n != 1 || !inside && n != 0 {
				t.Fatalf("%+v in %d shards: case %d is run %d times", cases, shards, i, n)
			}
		}
	}
}

func TestAStoppedCampaignReportsWhatItFinished(t *testing.T) {
	ctx, stop := context.WithCancelCause(t.Context())
	defer stop(nil)
	var shown []string
	c := Campaign{Seed: 1, Config: Config{Plant: "live-scc", Reduce: true}}
	c.Found = func(f *result.Finding, _ bool) error {
		shown = append(shown, f.ID)
		return nil
	}
	done := 0
	c.Progress = func(cases int) {
		if done += cases; done > 20000 {
			stop(errors.New("enough"))
		}
	}
	report, err := c.Run(ctx)
	if err != nil || report.Stopped != "enough" || report.Cases == 0 || report.Cases > done || report.Subjects[0].Counts.Total() != report.Cases {
		t.Fatalf("%v; stopped by %q after %d cases, of which %d were announced", err, report.Stopped, report.Cases, done)
	}
	if dropped := done - report.Cases; dropped > 0 != (len(report.Warnings) == 1) || dropped > 0 && !strings.HasPrefix(report.Warnings[0], strconv.Itoa(dropped)+" more") {
		t.Errorf("%d cases were dropped, and the warnings are %q", dropped, report.Warnings)
	}
	for _, id := range shown {
		if !slices.ContainsFunc(report.Findings, func(f result.Finding) bool { return f.ID == id && f.Before != "" }) {
			t.Errorf("finding %s was shown, and is not in the report", id)
		}
	}
}

func TestAnErrorFromFoundEndsTheCampaign(t *testing.T) {
	full := errors.New("disk full")
	c := Campaign{Seed: 1, Config: Config{Plant: "live-scc", Found: func(*result.Finding, bool) error { return full }}}
	if report, err := c.Run(t.Context()); !errors.Is(err, full) || len(report.Findings) == 0 {
		t.Errorf("got %v", err)
	}
}

func TestAPanicKeepsItsCase(t *testing.T) {
	c := Campaign{Seed: 1, Cases: 1000}
	s, err := c.start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	w, err := newWorker(&c, s)
	if err != nil {
		t.Fatal(err)
	}
	w.counted = nil // the first fold panics
	crash, ok := errors.AsType[*PanicError](w.guarded(func() error { return w.runBatch(t.Context(), w.releases[0], foldBatch{{40, 50}}, []batchResult{{}}) }))
	if !ok || !strings.Contains(crash.Error(), "case 40 of seed 1") || !strings.Contains(string(crash.Stack), "judgeEngine") {
		t.Fatalf("got %+v", crash)
	}
	file, err := syntax.Read("case"+crash.Extension, crash.Text, syntax.Options{})
	if err != nil || len(file.Funcs()) != 1 {
		t.Fatalf("%v in\n%s", err, crash.Text)
	}
	var saved, original prog.Flow
	saved.Analyze(file.Funcs()[0])
	original.Analyze(w.releases[0].generator.Case(40, new(prog.Arena)))
	if saved.Observed != original.Observed {
		t.Errorf("this is not case 40:\n%s", crash.Text)
	}
}
