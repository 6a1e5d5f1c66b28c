package harness

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/difftest/difftest/gen"
	"github.com/difftest/difftest/internal/result"
)

// late runs a campaign whose time was up before it had started, as on a loaded machine.
func late(t *testing.T, c Campaign) *result.Report {
	t.Helper()
	c.Seed, c.Time = 2, time.Hour
	report, err := c.run(t.Context(), time.Now().Add(-c.Time))
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestTheShortestTimeSamplesEveryFamilyAndPass(t *testing.T) {
	whole := mustRun(t, Campaign{Seed: 2, Cases: firstOpenBlock}).Subjects[0]
	for name, c := range map[string]Campaign{
		"no count":     {},
		"a count":      {Cases: 100000},
		"a late shard": {Shard: result.Shard{Index: 9, Count: 9}},
		"LLVM":         {},
	} {
		t.Run(name, func(t *testing.T) {
			if name == "LLVM" {
				c.LLVM = toolchains(t, 22)
			}
			report := late(t, c)
			if report.MinJudged = 90; report.Stopped != result.TimeLimit || report.Shortfall() != "" || len(report.Warnings) > 0 {
				t.Errorf("stopped by %q, short of %q, with the warnings %q", report.Stopped, report.Shortfall(), report.Warnings)
			}
			judged := func(_, counts result.Counts) bool { return counts.Judged() > 0 }
			for _, s := range report.Subjects {
				families, passes := maps.Clone(whole.Families), maps.Clone(whole.Passes)
				if s.Release > 0 { // It has the first run of cases for the back end too.
					for _, name := range []string{"arithmetic", "lanes", "flow", "memory", "barriers", "serial", "calls", "pressure"} {
						families[name] = result.Counts{}
					}
					passes["O3"] = result.Counts{}
				}
				if !maps.EqualFunc(families, s.Families, judged) || !maps.EqualFunc(passes, s.Passes, judged) {
					t.Errorf("%s has judged %v and %v", s.Name, s.Families, s.Passes)
				}
			}
		})
	}
}

func TestAStoppedSampleSaysWhatItDidNotReach(t *testing.T) {
	ctx, stop := context.WithCancelCause(t.Context())
	defer stop(nil)
	c := Campaign{Seed: 2, Time: time.Hour, Config: Config{Workers: 1, Progress: func(int) { stop(errTimeLimit) }}}
	report, err := c.Run(ctx)
	if err != nil {
		t.Fatal(err)
	}
	report.MinJudged = 90
	for _, text := range []string{report.Shortfall(), strings.Join(report.Warnings, "\n")} {
		if !strings.Contains(text, "engine did not reach") || !strings.Contains(text, "si-fold-operands") || !strings.Contains(text, "frame-index") {
			t.Errorf("it says %q", text)
		}
	}
	report.Merge(late(t, Campaign{}))
	if text := report.Shortfall(); text != "" {
		t.Errorf("another shard has made up for it, and it says %q", text)
	}
}

func TestTimedResultsDependOnNeitherWorkersNorShards(t *testing.T) {
	testWorkersAndShards(t, Campaign{Config: Config{Plant: "live-scc", Reduce: true}, Seed: 7, Cases: 10001, Time: time.Hour})
}

func TestEndlessShardsSplitTheCasesExactly(t *testing.T) {
	g, err := gen.New(gen.Options{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	var runs []span
	for index := range 3 {
		plan := newSchedule(g, span{0, endless}, result.Shard{Index: index + 1, Count: 3})
		for range 2 {
			runs = append(runs, slices.Concat(slices.Concat(plan.own(plan.nextBlock())...)...)...)
		}
	}
	slices.SortFunc(runs, func(a, b span) int { return a.first - b.first })
	next := 0
	for _, run := range runs {
		if run.first != next {
			t.Fatalf("case %d is followed by %d", next-1, run.first)
		}
		next = run.end
	}
}
