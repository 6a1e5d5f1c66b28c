package harness

import (
	"context"
	"fmt"
	"slices"

	"github.com/difftest/difftest/gen"
	"github.com/difftest/difftest/harness/internal/subject"
	"github.com/difftest/difftest/harness/internal/triage"
	"github.com/difftest/difftest/internal/fold"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/oracle"
)

// worker runs foldBatches of a campaign, one at a time, in memory that it reuses.
type worker struct {
	*runState
	seed     uint64
	releases []releaseGroup
	outputJudge
	// counted folds the engine's own cases, and uncounted those of other releases, to compare with LLVM.
	counted, uncounted *fold.Engine

	batch            []generated
	funcs            []*prog.Func // of the batch
	engineChanges    []change     // of the batch
	cases, folded    prog.Arena
	flows            [2]prog.Flow
	inHand           []*prog.Func // for the report of a panic
	inHandFirstIndex int
}

// releaseGroup is the subjects of one release, which get the same cases.
type releaseGroup struct {
	generator *gen.Generator
	engine    bool
	builds    []int // indices into runState.subjects
}

// generated is a case, and what our engine changed in it.
type generated struct {
	index         int
	f             *prog.Func
	engineChanges []change
}

// work runs the queue's tasks until it is empty.
func work(ctx context.Context, c *Campaign, s *runState, queue <-chan task) (err error) {
	kernels := &kernelWorker{runState: s, campaign: c, generators: map[int]*gen.Kernels{}}
	var w *worker
	if !s.cases.folds.isEmpty() {
		if w, err = newWorker(c, s); err != nil {
			return err
		}
	}
	for t := range queue {
		if t.kernels.isEmpty() {
			err = w.guarded(func() error { return w.runTask(ctx, t) })
		} else {
			err = kernels.run(ctx, t.kernels)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// guarded turns a panic in do into an error that has the cases in hand.
func (w *worker) guarded(do func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = newPanicError(value, fmt.Sprintf("case %d of seed %d", w.inHandFirstIndex, w.seed), w.inHand)
		}
	}()
	return do()
}

func newWorker(c *Campaign, s *runState) (*worker, error) {
	w := &worker{runState: s, seed: c.Seed, outputJudge: outputJudge{judge: oracle.NewJudge()}}
	var err error
	if w.counted, err = fold.New(c.Plant); err != nil {
		return nil, err
	}
	if w.uncounted, err = fold.New(c.Plant); err != nil {
		return nil, err
	}
	var releases []int
	for i, sub := range s.subjects {
		at := slices.Index(releases, sub.Release())
		if at < 0 {
			g, err := c.generator(sub.Release())
			if err != nil {
				return nil, err
			}
			at, releases = len(releases), append(releases, sub.Release())
			w.releases = append(w.releases, releaseGroup{generator: g, engine: i == 0})
		}
		if i > 0 {
			w.releases[at].builds = append(w.releases[at].builds, i)
		}
	}
	return w, nil
}

func (w *worker) newBatchResults() []batchResult {
	results := make([]batchResult, len(w.subjects))
	for i := range results {
		results[i].tally = newTally(w.Strict)
	}
	return results
}

func (w *worker) runTask(ctx context.Context, t task) error {
	results := w.newBatchResults()
	firedBefore := slices.Clone(w.counted.Fired())
	for _, a := range w.releases {
		runs := len(t.batch)
		if len(a.builds) == 0 {
			runs = 1 // it stays in the cache
		}
		for part := range slices.Chunk(t.batch, runs) {
			if err := w.runBatch(ctx, a, part, results); err != nil {
				return err
			}
		}
	}
	last := t.chunk.add(t.batch.size(), results, rulesFired(w.counted, firedBefore))
	w.advance(t.batch.size())
	if last {
		return w.closeChunk(ctx, t.chunk)
	}
	return nil
}

// closeChunk groups a chunk's failures into findings, and commits it.
func (w *worker) closeChunk(ctx context.Context, p *chunkAccount) error {
	if err := w.confirm(ctx, p); err != nil {
		return err
	}
	var found []triage.Finding
	for i, cases := range p.failures {
		if len(cases) == 0 {
			continue
		}
		slices.SortFunc(cases, func(a, b triage.Case) int { return a.Index - b.Index })
		w.hold(cases[0].Index)
		for _, c := range cases {
			w.inHand = append(w.inHand, c.Before)
		}
		more, err := w.group(ctx, i, cases)
		if err != nil {
			return err
		}
		found = append(found, more...)
	}
	w.commit(p.cases, p.tallies, found)
	return nil
}

// rulesFired returns how often each rule has fired since e.Fired() was before.
func rulesFired(e *fold.Engine, before []int) map[string]int {
	fired := map[string]int{}
	for i, name := range fold.Rules() {
		fired[name] = e.Fired()[i] - before[i]
	}
	return fired
}

func (w *worker) runBatch(ctx context.Context, a releaseGroup, runs foldBatch, results []batchResult) error {
	w.cases.Reset()
	if len(a.builds) > 0 {
		// In a long run, each of a large arena's functions would grow to the size of the largest case.
		defer func() { w.cases, w.batch, w.funcs, w.inHand = prog.Arena{}, nil, nil, slices.Clone(w.inHand) }()
	}
	w.batch, w.funcs, w.engineChanges = w.batch[:0], w.funcs[:0], w.engineChanges[:0]
	for _, run := range runs {
		if err := ctx.Err(); err != nil {
			return err
		}
		for index := run.first; index < run.end; index++ {
			w.hold(index)
			c := generated{index: index, f: a.generator.Case(uint64(index), &w.cases)}
			w.hold(index, c.f)
			w.folded.Reset()
			start := len(w.engineChanges)
			if a.engine {
				w.judgeEngine(c, &results[0])
			} else {
				w.watchEngine(c.f)
			}
			c.engineChanges = w.engineChanges[start:]
			w.batch, w.funcs = append(w.batch, c), append(w.funcs, c.f)
		}
	}
	for _, i := range a.builds {
		if err := w.runBuild(ctx, w.subjects[i].(*subject.Build), &results[i]); err != nil {
			return err
		}
	}
	return nil
}

func (w *worker) hold(index int, cases ...*prog.Func) {
	w.inHandFirstIndex, w.inHand = index, append(w.inHand[:0], cases...)
}

func (w *worker) judgeEngine(c generated, s *batchResult) {
	out, changed := subject.Fold(w.counted, c.f, &w.folded)
	if !changed {
		s.add(c.f, oracle.Outcome{Verdict: result.Unchanged}, nil)
		return
	}
	outcome, changes := w.examine(c.f, out)
	w.engineChanges = append(w.engineChanges, changes...)
	s.record(c, out, outcome, changes)
}

// watchEngine notes what our engine would change in a case that is not its own.
func (w *worker) watchEngine(f *prog.Func) {
	if !engineDoes(f.Pass) {
		return
	}
	if after := w.folded.Clone(f); w.uncounted.Fold(after) {
		w.flows[0].Analyze(f)
		w.flows[1].Analyze(after)
		w.engineChanges = w.differ.append(w.engineChanges, f, after, &w.flows[0], &w.flows[1])
	}
}

// engineDoes reports whether our engine has the job of that pass, so that the two can be compared.
func engineDoes(pass string) bool { return pass == prog.InstCombine || pass == prog.FoldOperands }

func (w *worker) runBuild(ctx context.Context, build *subject.Build, s *batchResult) error {
	w.hold(w.batch[0].index, w.funcs...)
	outputs, err := build.RewritePacked(ctx, w.funcs)
	if err != nil {
		return err
	}
	for i, c := range w.batch {
		if err := ctx.Err(); err != nil {
			return err
		}
		if build.Tools.Tool(c.f.Lang) == "" {
			continue
		}
		w.hold(c.index, c.f)
		outcome, changes := w.examine(c.f, outputs[i])
		if outputs[i].Packed && outcome.Verdict.Fails(w.Strict) {
			s.doubtful = append(s.doubtful, generated{c.index, c.f.Clone(), slices.Clone(c.engineChanges)})
		} else {
			s.recordBuild(c, outputs[i], outcome, changes)
		}
	}
	return nil
}

// confirm runs alone the cases that failed among neighbours, and adds them to the chunk's account.
func (w *worker) confirm(ctx context.Context, p *chunkAccount) error {
	results := w.newBatchResults()
	for i, doubtful := range p.doubtful {
		slices.SortFunc(doubtful, func(a, b generated) int { return a.index - b.index })
		if err := w.runAlone(ctx, w.subjects[i], doubtful, &results[i]); err != nil {
			return err
		}
	}
	p.add(0, results, nil)
	return nil
}

func (w *worker) runAlone(ctx context.Context, build subject.Subject, doubtful []generated, s *batchResult) error {
	if len(doubtful) == 0 {
		return nil
	}
	cases := make([]*prog.Func, len(doubtful))
	for i, c := range doubtful {
		cases[i] = c.f
	}
	w.hold(doubtful[0].index, cases...)
	outputs, err := build.Rewrite(ctx, cases)
	if err != nil {
		return err
	}
	for i, c := range doubtful {
		if err := ctx.Err(); err != nil {
			return err
		}
		w.hold(c.index, c.f)
		outcome, changes := w.examine(c.f, outputs[i])
		s.recordBuild(c, outputs[i], outcome, changes)
	}
	return nil
}
