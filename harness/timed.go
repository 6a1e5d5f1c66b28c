package harness

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/difftest/difftest/harness/internal/subject"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
)

// A campaign with a time limit begins with a sample of every family and pass, in chunks that are small and quickly done.
const (
	sampledRuns = 2
	// The sample may overrun the limit by so many times its length, up to maxOverrun, if a tool ends in every maxStall.
	overrunFactor = 20
	maxOverrun    = time.Minute
	maxStall      = 5 * time.Second
)

var errTimeLimit = errors.New(result.TimeLimit)

// runUntil runs the sample, and then other chunks until the deadline.
func (c *Campaign) runUntil(ctx context.Context, s *runState, plan *schedule, runs *kernelRuns, deadline time.Time) (*result.Report, error) {
	var sample, rest []chunk
	var owners []int
	if err := c.generating(func() error {
		if !plan.cases.isEmpty() {
			rest, owners = plan.nextBlock()
			sample = plan.own(plan.takeSample(rest), owners)
		}
		return nil
	}); err != nil {
		return nil, err
	}
	running, stop := c.overrunning(ctx, deadline)
	defer stop(nil)
	firstRun := &kernelRuns{cases: runs.next()}
	err := c.runTasks(running, s, firstRun.among(slices.Values(sample)))
	if err == nil {
		var cancel context.CancelFunc
		running, cancel = context.WithDeadlineCause(ctx, deadline, errTimeLimit)
		defer cancel()
		err = c.runTasks(running, s, runs.among(plan.chunks(plan.own(rest, owners))))
	}
	report, err := s.finish(running, err)
	if report.Stopped != "" && err == nil && len(sample) > 0 {
		err = c.noteUnreached(report, s.subjects, sample)
	}
	return report, err
}

// takeSample moves the first runs of each family and pass out of the chunks. It returns what it took from each.
func (s *schedule) takeSample(chunks []chunk) []chunk {
	sample := make([]chunk, len(chunks))
	taken := map[[2]string]int{}
	for i, p := range chunks {
		chunks[i] = nil
		for _, b := range p {
			var sampled, left foldBatch
			for _, run := range b {
				s.arena.Reset()
				f := s.generator.Case(uint64(run.first), &s.arena)
				if kind := [2]string{f.Family, f.Pass}; taken[kind] < sampledRuns {
					taken[kind]++
					sampled = append(sampled, run)
				} else {
					left = append(left, run)
				}
			}
			if len(sampled) > 0 {
				sample[i] = append(sample[i], sampled)
			}
			if len(left) > 0 {
				chunks[i] = append(chunks[i], left)
			}
		}
	}
	return sample
}

// overrunning returns a context that outlasts the deadline while the tools make progress.
func (c *Campaign) overrunning(ctx context.Context, deadline time.Time) (context.Context, context.CancelCauseFunc) {
	ctx, stop := context.WithCancelCause(ctx)
	go func() {
		seen, end := -1, deadline.Add(min(c.Time, maxOverrun/overrunFactor)*overrunFactor)
		for wait := time.Until(deadline); ; wait = min(maxStall, time.Until(end)) {
			select {
			case <-ctx.Done():
				return
			case <-time.After(wait):
			}
			runs := 0
			for _, build := range c.builds() {
				runs += build.Tools.Runs()
			}
			if runs == seen || time.Until(end) <= 0 {
				stop(errTimeLimit)
			}
			seen = runs
		}
	}()
	return ctx, stop
}

// noteUnreached gives each subject a count, if only of 0, for every family and pass that it was to be tried on.
func (c *Campaign) noteUnreached(report *result.Report, subjects []subject.Subject, sample []chunk) error {
	var arena prog.Arena
	for i, sub := range subjects {
		g, err := c.generator(sub.Release())
		if err != nil {
			return err
		}
		for _, run := range slices.Concat(slices.Concat(sample...)...) {
			arena.Reset()
			f := g.Case(uint64(run.first), &arena)
			if build, ok := sub.(*subject.Build); !ok || build.Tools.Tool(f.Lang) != "" {
				report.Subjects[i].Merge(result.Subject{Families: map[string]result.Counts{f.Family: {}}, Passes: map[string]result.Counts{f.Pass: {}}})
			}
		}
	}
	// A shard's warning would outlive the merge, in which another shard may make up for it.
	if text := report.Unreached(); text != "" && c.Shard.Count <= 1 {
		report.Warnings = append(report.Warnings, "the run was stopped, and "+text)
	}
	return nil
}
