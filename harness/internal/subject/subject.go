// Package subject gives our engine and a build of LLVM one face: something that rewrites cases.
package subject

import (
	"context"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
)

// Subject is something under test. Its methods may be called concurrently.
type Subject interface {
	// Name is the subject's name in reports.
	Name() string
	// Release is the LLVM release whose dialect the subject reads and writes.
	Release() int
	// Args are the flags of difftest that select the subject.
	Args() []string
	// Command reproduces a rewrite of f without difftest; %s stands for the file. It is empty for our engine.
	Command(f *prog.Func) string
	// Rewrite gives an output for each case, as if it had been run alone. The cases are one batch, so many cost little
	// more than one; they may differ in pass and processor, and are left as they are. A crash or a hang is an Output:
	// the error is for a tool that cannot be started, or for the end of ctx.
	Rewrite(ctx context.Context, cases []*prog.Func) ([]Output, error)
	// RewritePacked is Rewrite at several times the speed, with neighbours of equal settings in one function. In rare
	// cases a neighbour changes an output, so a failure needs to be confirmed by Rewrite.
	RewritePacked(ctx context.Context, cases []*prog.Func) ([]Output, error)
	// FirstFailure returns the first case that the subject crashes on, hangs on or makes invalid, or -1. It costs one
	// process where Rewrite costs one for each failure. The cases are of one pass.
	FirstFailure(ctx context.Context, cases []*prog.Func) (int, Output, error)
}

// Output is what a subject made of one case.
type Output struct {
	// After is the rewritten case. It is nil if the subject gave nothing that we can read.
	After *prog.Func
	// Settled is set when there is nothing for the oracle to say. Verdict is then invalid, crash, timeout or unsupported.
	Settled bool
	Verdict result.Verdict
	// Reason explains Verdict in one line, without names or addresses that differ from case to case.
	Reason string
	// Message is what the tool said.
	Message string
	// Rejected is set when LLVM would not read the case.
	Rejected bool
	// Packed is set when the case had neighbours in its function.
	Packed bool
}
