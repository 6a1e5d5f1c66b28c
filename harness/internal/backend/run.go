package backend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/difftest/difftest/harness/internal/sift"
	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/prog/code"
	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/internal/prog/trial"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/oracle"
)

// Pool lends out judges, and so bounds the work that goes on at once.
type Pool chan *oracle.ProgramJudge

// NewPool returns a pool for so many workers.
func NewPool(workers int) Pool {
	pool := make(Pool, workers)
	for range workers {
		pool <- new(oracle.ProgramJudge)
	}
	return pool
}

func (p Pool) with(ctx context.Context, work func(*oracle.ProgramJudge) error) error {
	select {
	case judge := <-p:
		defer func() { p <- judge }()
		return work(judge)
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Outcome is the verdict on one function in one stage of a build.
type Outcome struct {
	result.Function
	// Found is set unless the verdict needs no explaining. Its subject is for the caller to fill in.
	Found *result.Finding

	sifter  *sift.Sifter
	failure *sift.Case
}

// Runner builds and judges with one LLVM. Its methods may be called concurrently.
type Runner struct {
	Tools  *llvm.Toolchain
	Pool   Pool
	Launch trial.Launch
	// Sifter, if set, is given each finding before it is reported. With SiftsLater, that is left to Outcome.Sift.
	Sifter     *sift.Sifter
	SiftsLater bool
	// Report is told of each outcome. Calls may overlap.
	Report func(Outcome) error
	// Guard wraps the work on each function, to turn a panic into an error.
	Guard func(file string, text func() []byte, work func() error) error
}

// product is what one stage made of some functions.
type product struct {
	llvm.Built
	object    *code.Object
	rewritten *module.Module
}

// Run builds a unit, and reports on each of its functions: once for opt and once for llc, where both run.
func (r *Runner) Run(ctx context.Context, u Unit) error {
	if since := u.Target.CPU.Since(); u.Problem == "" && r.Tools.Major < since {
		u.Problem = fmt.Sprintf("LLVM has %s from release %d on", u.Target.CPU, since)
	}
	if u.Problem != "" {
		return r.unsupported(u, u.Problem)
	}
	stage := u
	if u.Build.Pipeline != "" {
		stage.Build.Codegen = ""
	}
	return r.isolate(ctx, stage, func(part Unit, p product) error {
		if err := r.judgeAll(ctx, part, p); err != nil || p.rewritten == nil || u.Build.Codegen == "" {
			return err
		}
		// llc is judged on what opt gave it, so that each answers for its own work.
		next := part
		next.Module, next.Build, next.Funcs = p.rewritten, u.Build, nil
		next.Build.Pipeline = ""
		for _, f := range part.Funcs {
			if after := p.rewritten.Func(f.Name); after != nil && after.Defined {
				after.Line, next.Funcs = f.Line, append(next.Funcs, after)
			}
		}
		return r.Run(ctx, next)
	})
}

func (r *Runner) unsupported(u Unit, reason string) error {
	for _, f := range u.Funcs {
		if err := r.Report(u.outcome(f, result.Ruling{Verdict: result.Unsupported, Evidence: result.Evidence{Reason: reason}})); err != nil {
			return err
		}
	}
	return nil
}

// isolate builds the functions together, and in ever smaller groups while that fails.
func (r *Runner) isolate(ctx context.Context, u Unit, use func(Unit, product) error) error {
	if len(u.Funcs) == 0 {
		return nil
	}
	var p product
	err := r.Pool.with(ctx, func(*oracle.ProgramJudge) (err error) {
		p, err = r.build(ctx, u, text(u.Module, u.Funcs))
		return err
	})
	if err != nil {
		return err
	}
	if p.Status == llvm.Done || len(u.Funcs) == 1 {
		return use(u, p)
	}
	for half := range slices.Chunk(u.Funcs, (len(u.Funcs)+1)/2) {
		part := u
		part.Funcs = half
		if err := r.isolate(ctx, part, use); err != nil {
			return err
		}
	}
	return nil
}

func (r *Runner) build(ctx context.Context, u Unit, text []byte) (product, error) {
	stage := r.Tools.Compile
	if u.Build.Codegen == "" {
		stage = r.Tools.Optimise
	}
	built, err := stage(ctx, u.Build, text)
	if err != nil {
		return product{}, err
	}
	return r.read(ctx, u, built)
}

// read makes sense of a tool's output.
func (r *Runner) read(ctx context.Context, u Unit, built llvm.Built) (p product, err error) {
	p.Built = built
	switch {
	case built.Status != llvm.Done:
		return p, nil
	case u.Build.Codegen == "":
		p.rewritten, err = u.Build.ReadModule("opt's output", built.Output)
	default:
		p.object, err = r.Tools.ReadObject(ctx, built.Output, u.Target)
	}
	if _, missing := errors.AsType[*llvm.ToolError](err); err != nil && !missing && ctx.Err() == nil {
		p.Status, p.Reason, err = llvm.Unreadable, err.Error(), nil
	}
	return p, err
}

func (r *Runner) judgeAll(ctx context.Context, u Unit, p product) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cap(r.Pool))
	for _, f := range u.Funcs {
		group.Go(func() error {
			return r.Pool.with(ctx, func(judge *oracle.ProgramJudge) error {
				return r.Guard(u.File, func() []byte { return u.Module.Extract(f) }, func() error {
					c := &examination{Runner: r, judge: judge, unit: u, f: f}
					outcome, err := c.run(ctx, p)
					if err != nil {
						return err
					}
					return r.Report(outcome)
				})
			})
		})
	}
	return group.Wait()
}

// Eval builds the one function of a unit, and runs both sides once.
func (r *Runner) Eval(ctx context.Context, u Unit) (sides result.Sides, err error) {
	if u.Problem != "" {
		return sides, trial.CannotRun(u.Problem)
	}
	text := u.Module.Extract(u.Funcs...)
	if u.Build.Pipeline != "" && u.Build.Codegen != "" {
		optimised, err := r.Tools.Optimise(ctx, u.Build, text)
		if err != nil || optimised.Status != llvm.Done {
			return sides, cmp.Or(err, trial.CannotRun(optimised.Reason))
		}
		text = optimised.Output
	}
	p, err := r.build(ctx, u, text)
	if err != nil || p.Status != llvm.Done {
		return sides, cmp.Or(err, trial.CannotRun(p.Reason))
	}
	c := &examination{Runner: r, unit: u, f: u.Funcs[0]}
	t, problem := c.trial(p)
	if problem != "" {
		return sides, trial.CannotRun(problem)
	}
	return new(oracle.ProgramJudge).Eval(ctx, t)
}
