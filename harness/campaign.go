package harness

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"time"

	"al.essio.dev/pkg/shellescape"
	"golang.org/x/sync/errgroup"

	"github.com/difftest/difftest/gen"
	"github.com/difftest/difftest/harness/internal/subject"
	"github.com/difftest/difftest/harness/internal/triage"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
)

// Campaign generates cases, and runs our engine and each LLVM on them. Its report depends on neither the number of
// workers nor the machine, and the reports of its shards merge into that of the whole.
type Campaign struct {
	Config
	Seed   uint64
	First  int // the index of the first case
	Cases  int // over all shards; 0 goes on until the context ends
	Shard  result.Shard
	Only   []string
	Corpus []*prog.Func // valid functions to mutate
	// Time, if set, ends the campaign so long after it began, but not before it has tried every pass and family.
	Time time.Duration
	// Args are the flags that stand for Only, Corpus, CPUs and the like in the command that reruns a finding.
	Args []string
	// Started, if set, is called once the options and the tools have been found good.
	Started func()
}

// Run runs the campaign. When ctx ends or Time is up, the packs in hand are dropped, and the report covers the others.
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
	g, err := c.generator(c.dialect())
	if err != nil {
		return nil, err
	}
	cases := span{c.First, c.First + c.Cases}
	if c.Cases == 0 {
		cases.end = endless
	}
	plan := newSchedule(g, cases, c.Shard)
	if c.Time > 0 {
		return c.runUntil(ctx, s, plan, began.Add(c.Time))
	}
	return s.finish(ctx, c.runPacks(ctx, s, plan.packs(nil)))
}

// runPacks shares the packs' batches among the workers, and waits for them.
func (c *Campaign) runPacks(ctx context.Context, s *ledger, packs iter.Seq[pack]) error {
	group, ctx := errgroup.WithContext(ctx)
	queue := make(chan task)
	group.Go(func() error { return c.generating(func() error { return feed(ctx, packs, queue) }) })
	for range c.workers() {
		group.Go(func() error { return work(ctx, c, s, queue) })
	}
	return group.Wait()
}

// start checks the options and the tools.
func (c *Campaign) start(ctx context.Context) (*ledger, error) {
	engine, err := c.engine()
	if err != nil {
		return nil, err
	}
	if _, err := c.generator(engine.Release()); err != nil {
		return nil, err
	}
	subjects := []subject.Subject{engine}
	var probes errgroup.Group
	probes.SetLimit(c.workers())
	for _, build := range c.builds() {
		subjects = append(subjects, build)
		probes.Go(func() error { return c.probe(ctx, build) })
	}
	if err := probes.Wait(); err != nil && ctx.Err() == nil {
		return nil, err
	}
	s := newLedger(&c.Config, subjects, triage.Options{Reduce: c.Reduce})
	s.report.Seed, s.report.Requested, s.report.Shard, s.report.Only = c.Seed, c.Cases, c.Shard, c.Only
	s.rerun = c.rerun
	return s, nil
}

// probedRuns is enough runs of cases to meet every pass and processor.
const probedRuns = 256

// probe makes sure that a build can run the passes that its cases will name.
func (c *Campaign) probe(ctx context.Context, build *subject.Build) error {
	if since := c.CPUs.Since(); build.Release() < since {
		return fmt.Errorf("%s does not know %s, which LLVM has from release %d on", build.Name(), c.CPUs, since)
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
	return gen.New(gen.Options{Seed: c.Seed, Release: release, Only: c.Only, CPUs: c.CPUs, Passes: c.Passes, Corpus: c.Corpus})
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

// feed queues the batches of each pack, and closes the queue.
func feed(ctx context.Context, packs iter.Seq[pack], queue chan<- task) error {
	defer close(queue)
	for p := range packs {
		account := &packAccount{open: len(p)}
		for _, b := range p {
			select {
			case queue <- task{b, account}:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
	}
	return nil
}

func (c *Campaign) rerun(f *result.Finding) string {
	command := []string{"difftest", "-seed", strconv.FormatUint(c.Seed, 10), "-case", strconv.Itoa(f.Case)}
	return shellescape.QuoteCommand(slices.Concat(command, c.Args, f.SubjectArgs))
}
