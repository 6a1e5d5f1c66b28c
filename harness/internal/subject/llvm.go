package subject

import (
	"context"

	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
)

// Build is a build of LLVM as a subject.
type Build struct {
	Tools *llvm.Toolchain
	name  string
}

// LLVM returns the subject for a build, named by its version.
func LLVM(tools *llvm.Toolchain) *Build { return &Build{tools, "llvm-" + tools.Version} }

// Name implements Subject.
func (b *Build) Name() string { return b.name }

// Release implements Subject.
func (b *Build) Release() int { return b.Tools.Release() }

// Args implements Subject.
func (b *Build) Args() []string { return b.Tools.Args }

// Command implements Subject.
func (b *Build) Command(f *prog.Func) string { return b.Tools.Command(f.Setting) }

// Rewrite implements Subject.
func (b *Build) Rewrite(ctx context.Context, cases []*prog.Func) ([]Output, error) {
	results, err := b.Tools.Run(ctx, cases)
	return outputs(cases, results), err
}

var verdicts = [...]result.Verdict{
	llvm.Rejected: result.Unsupported, llvm.Unreadable: result.Unsupported, llvm.NotRun: result.Unsupported,
	llvm.Invalid: result.Invalid, llvm.Crashed: result.Crash, llvm.TimedOut: result.Timeout,
}

func outputs(cases []*prog.Func, results []llvm.Result) []Output {
	outs := make([]Output, len(results))
	for i, r := range results {
		outs[i] = Output{
			After: r.After, Settled: r.Status != llvm.Done, Verdict: verdicts[r.Status],
			Reason: r.Reason, Message: r.Message, Rejected: r.Status == llvm.Rejected,
		}
	}
	return outs
}
