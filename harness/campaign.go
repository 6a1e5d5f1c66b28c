package harness

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"
	"golang.org/x/sync/errgroup"

	"github.com/difftest/difftest/gen"
	"github.com/difftest/difftest/harness/internal/sift"
	"github.com/difftest/difftest/harness/internal/subject"
	"github.com/difftest/difftest/harness/internal/triage"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/internal/prog/trial"
	"github.com/difftest/difftest/internal/result"
)

// Campaign generates single folds for our engine and each LLVM, and whole programs for each llc.
// Its report depends on neither the number of
// workers nor the machine, and the reports of its shards merge into that of the whole.
type Campaign struct {
	Config
	Seed   uint64
	First  int // the index of the first case
	Cases  int // over all shards; 0 goes on until the context ends
	Shard  result.Shard
	Only   []string
	Corpus []*prog.Func // valid functions to mutate
	// Modules are whole programs to mutate, and Codegen limits the levels of the cases for the back end.
	Modules []*module.Module
	Codegen []string
	// Time, if set, ends the campaign so long after it began, but not before it has tried every pass and family.
	Time time.Duration
	// Args are the flags that stand for Corpus, CPUs and the like in the command that reruns a finding.
	Args []string
	// Started, if set, is called once the options and the tools have been found good.
	Started func()
}

// Run runs the campaign. When ctx ends or Time is up, the chunks in hand are dropped, and the report covers the others.
// There is a report whenever cases were started, even if an error then ended the run.
func (c Campaign) Run(ctx context.Context) (*result.Report, error) { return c.run(ctx, time.Now()) }

func (c *Campaign) run(ctx context.Context, began time.Time) (*result.Report, error) {
	s, err := c.start(ctx)
	if err != nil {
		return nil, err
	}
	if c.Started != nil {
		c.Started()
	}
	plan, runs := newSchedule(nil, s.cases.folds, c.Shard), &kernelRuns{s.cases.kernels, c.Shard}
	if !s.cases.folds.isEmpty() {
		if plan.generator, err = c.generator(c.dialect()); err != nil {
			return nil, err
		}
	}
	if c.Time > 0 {
		return c.runUntil(ctx, s, plan, runs, began.Add(c.Time))
	}
	if err = c.runTasks(ctx, s, runs.among(plan.chunks(nil))); err == nil {
		err = s.replayPrograms(ctx, trial.Launch{})
	}
	return s.finish(ctx, err)
}

// runTasks shares the tasks among the workers, and waits for them.
func (c *Campaign) runTasks(ctx context.Context, s *runState, tasks iter.Seq[task]) error {
	group, ctx := errgroup.WithContext(ctx)
	queue := make(chan task)
	group.Go(func() error { return c.generating(func() error { return feed(ctx, tasks, queue) }) })
	for range c.workers() {
		group.Go(func() error { return work(ctx, c, s, queue) })
	}
	return group.Wait()
}

// start checks the options and the tools.
func (c *Campaign) start(ctx context.Context) (*runState, error) {
	engine, err := c.engine()
	if err != nil {
		return nil, err
	}
	noObjects := c.whyNoObjects(ctx)
	cases, err := c.mix(noObjects == nil)
	if err != nil {
		return nil, err
	}
	var subjects []subject.Subject
	if !cases.folds.isEmpty() {
		if _, err := c.generator(engine.Release()); err != nil {
			return nil, err
		}
		subjects = append(subjects, engine)
	}
	var probes errgroup.Group
	probes.SetLimit(c.workers())
	for _, build := range c.builds() {
		subjects = append(subjects, build)
		probes.Go(func() error { return c.probe(ctx, build, cases) })
	}
	if err := probes.Wait(); err != nil && ctx.Err() == nil {
		return nil, err
	}
	s := newRunState(&c.Config, subjects, triage.Options{Reduce: c.Reduce})
	s.report.Seed, s.report.Requested, s.report.Shard, s.report.Only = c.Seed, c.Cases, c.Shard, c.Only
	if noObjects != nil && cases.kernels.isEmpty() {
		s.report.Warnings = append(s.report.Warnings, "the back end gets no cases: "+noObjects.Error())
	}
	s.rerun, s.cases, s.sifters = c.rerun, cases, make([]*sift.Sifter, len(subjects))
	for i, sub := range subjects {
		if tools := compilerOf(sub); tools != nil {
			s.sifters[i] = sift.New(tools, triage.Options{Reduce: c.Reduce, Records: c.recordsOf(sub), Listed: c.Records.HasBareID})
		}
	}
	return s, nil
}

// probedRuns is enough runs of cases to meet every pass and processor.
const probedRuns = 256

// probe makes sure that a build can run the passes that its cases will name.
func (c *Campaign) probe(ctx context.Context, build *subject.Build, cases mix) error {
	if since := c.CPUs.Since(); build.Release() < since {
		return fmt.Errorf("%s does not know %s, which LLVM has from release %d on", build.Name(), c.CPUs, since)
	}
	if !cases.kernels.isEmpty() {
		if _, err := c.kernels(build.Release()); err != nil {
			return fmt.Errorf("%s: %w", build.Name(), err)
		}
	}
	if cases.folds.isEmpty() {
		return nil
	}
	g, err := c.generator(build.Release())
	if err != nil {
		return fmt.Errorf("%s: %w", build.Name(), err)
	}
	var arena prog.Arena
	var settings []prog.Setting
	for run := range uint64(probedRuns) {
		arena.Reset()
		if f := g.Case(run*gen.RunLength, &arena); build.Tools.Tool(f.Lang) != "" {
			settings = append(settings, f.Setting)
		}
	}
	return build.Tools.Probe(ctx, settings...)
}

func (c *Campaign) generator(release int) (*gen.Generator, error) {
	only, _ := gen.SplitOnly(c.Only)
	return gen.New(gen.Options{Seed: c.Seed, Release: release, Only: only, CPUs: c.CPUs, Passes: c.Passes, Corpus: c.Corpus})
}

// generating turns a panic in do into an error.
func (c *Campaign) generating(do func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = newPanicError(value, fmt.Sprintf("generating seed %d", c.Seed), nil)
		}
	}()
	return do()
}

// feed queues the tasks, and closes the queue.
func feed(ctx context.Context, tasks iter.Seq[task], queue chan<- task) error {
	defer close(queue)
	for t := range tasks {
		select {
		case queue <- t:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func (c *Campaign) rerun(f *result.Finding) string {
	command := []string{"difftest", "-seed", strconv.FormatUint(c.Seed, 10), "-case", strconv.Itoa(f.Case)}
	only, kernels := gen.SplitOnly(c.Only)
	if f.Codegen != "" {
		if only = kernels; len(only) == 0 {
			only = []string{gen.Backend}
		}
	}
	if len(only) > 0 {
		command = append(command, "-only", strings.Join(only, ","))
	}
	return shellescape.QuoteCommand(slices.Concat(command, c.Args, f.SubjectArgs))
}
