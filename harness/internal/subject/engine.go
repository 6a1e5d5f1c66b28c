package subject

import (
	"context"
	"sync"

	"github.com/difftest/difftest/internal/fold"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/verify"
	"github.com/difftest/difftest/internal/result"
)

type engine struct {
	plant   string
	release int
	idle    sync.Pool // of *fold.Engine
}

// Engine returns our fold engine as a subject, with the named fault planted, or none for "".
func Engine(plant string, release int) (Subject, error) {
	if _, err := fold.New(plant); err != nil {
		return nil, err
	}
	e := &engine{plant: plant, release: release}
	e.idle.New = func() any {
		folder, _ := fold.New(plant) // it has just succeeded
		return folder
	}
	return e, nil
}

func (e *engine) Name() string              { return result.EngineName }
func (e *engine) Release() int              { return e.release }
func (e *engine) Command(*prog.Func) string { return "" }

func (e *engine) Args() []string {
	if e.plant == "" {
		return nil
	}
	return []string{"-plant", e.plant}
}

func (e *engine) Rewrite(ctx context.Context, cases []*prog.Func) ([]Output, error) {
	folder := e.idle.Get().(*fold.Engine)
	defer e.idle.Put(folder)
	var arena prog.Arena
	outs := make([]Output, len(cases))
	for i, f := range cases {
		outs[i], _ = Fold(folder, f, &arena)
	}
	return outs, ctx.Err()
}

func (e *engine) RewritePacked(ctx context.Context, cases []*prog.Func) ([]Output, error) {
	return e.Rewrite(ctx, cases)
}

func (e *engine) FirstFailure(ctx context.Context, cases []*prog.Func) (int, Output, error) {
	outs, err := e.Rewrite(ctx, cases)
	for i, out := range outs {
		if out.Settled {
			return i, out, err
		}
	}
	return -1, Output{}, err
}

// Fold runs the engine on a copy of f, and verifies the output as llc would. It also reports whether a rule fired.
func Fold(folder *fold.Engine, f *prog.Func, arena *prog.Arena) (Output, bool) {
	after := arena.Clone(f)
	if !folder.Fold(after) {
		return Output{After: after}, false
	}
	return verified(f, after), true
}

// verified stands in for LLVM's verifier.
func verified(before, after *prog.Func) Output {
	if err := verify.Func(after); err != nil {
		return Output{After: after, Settled: true, Verdict: result.Invalid, Reason: err.Error()}
	}
	return encodable(before, after)
}
