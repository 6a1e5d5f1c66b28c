package harness

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/difftest/difftest/gen"
	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/result"
)

// foldsPerKernel single folds go with each case for the back end, in a campaign of both. The two then take about
// the same time.
const foldsPerKernel = 32

// mix is the cases of a campaign. Each kind has indices of its own, and either may be empty.
type mix struct{ folds, kernels span }

func (s span) isEmpty() bool { return s.first >= s.end }

// WantsOnlyKernels reports whether the options leave no single folds, only cases for the whole back end.
func (c *Campaign) WantsOnlyKernels() bool {
	folds, kernels := gen.SplitOnly(c.Only)
	if len(folds) > 0 {
		return false
	}
	return len(kernels) > 0 || len(c.Codegen) > 0 || len(c.Modules) > 0 && len(c.Corpus) == 0
}

// MayHaveKernels reports whether the options allow cases for the back end beside single folds.
func (c *Campaign) MayHaveKernels() bool {
	_, named := gen.SplitOnly(c.Only)
	return c.compiles() && (len(named) > 0 || len(c.Only) == 0 && len(c.Passes) == 0)
}

func (c *Campaign) compiles() bool {
	return slices.ContainsFunc(c.LLVM, func(t *llvm.Toolchain) bool { return t.LLC != "" })
}

// whyNoObjects returns what keeps an LLVM's objects from being read, if the campaign might want them.
func (c *Campaign) whyNoObjects(ctx context.Context) error {
	for _, tools := range c.LLVM {
		if tools.LLC != "" && c.MayHaveKernels() {
			if err := tools.FindDisassembler(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// mix gives the back end no cases unasked unless every LLVM readsObjects.
func (c *Campaign) mix(readsObjects bool) (mix, error) {
	all := span{c.First, c.First + c.Cases}
	if c.Cases == 0 {
		all.end = endless
	}
	_, named := gen.SplitOnly(c.Only)
	byDefault := c.MayHaveKernels() && (len(c.Modules) > 0 || len(c.Corpus) == 0 && readsObjects)
	switch only, asked := c.WantsOnlyKernels(), len(named) > 0 || len(c.Codegen) > 0; {
	case only && len(c.Passes) == 0 && c.compiles():
		return mix{kernels: all}, nil
	case (only || asked) && !c.compiles():
		return mix{}, errors.New("cases for the back end need an llc, such as that of -llvm 22")
	case only:
		return mix{}, errors.New("-pass is for single folds, and does not go with cases for the back end")
	case !asked && !byDefault:
		return mix{folds: all}, nil
	case c.Cases == 0:
		return mix{all, span{c.First / foldsPerKernel, endless}}, nil
	}
	first, count := c.First/foldsPerKernel, c.Cases/(foldsPerKernel+1)
	return mix{span{all.first, all.end - count}, span{first, first + count}}, nil
}

// kernelRuns deals out the cases for the back end, a run at a time. A run is a chunk of its own.
type kernelRuns struct {
	cases span // those that are not yet dealt
	shard result.Shard
}

// next returns the shard's next run, which is empty if there is none.
func (k *kernelRuns) next() span {
	for !k.cases.isEmpty() {
		number := k.cases.first / gen.KernelRunLength
		run := span{k.cases.first, min((number+1)*gen.KernelRunLength, k.cases.end)}
		if k.cases.first = run.end; k.shard.Count <= 1 || number%k.shard.Count == k.shard.Index-1 {
			return run
		}
	}
	return span{}
}

// among yields the batches of the chunks, each chunk followed by its share of the runs, and then the runs that are left.
func (k *kernelRuns) among(chunks iter.Seq[chunk]) iter.Seq[task] {
	return func(yield func(task) bool) {
		credit := 0
		for p := range chunks {
			account := &chunkAccount{open: len(p)}
			for _, b := range p {
				if credit += b.size(); !yield(task{batch: b, chunk: account}) {
					return
				}
			}
			for ; credit > 0; credit -= foldsPerKernel * gen.KernelRunLength {
				if run := k.next(); !run.isEmpty() && !yield(task{kernels: run}) {
					return
				}
			}
		}
		for run := k.next(); !run.isEmpty() && yield(task{kernels: run}); {
			run = k.next()
		}
	}
}
