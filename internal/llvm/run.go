package llvm

import (
	"context"
	"errors"

	"github.com/difftest/difftest/internal/prog"
)

// Status says what became of a case.
type Status uint8

// The outcomes of a case.
const (
	Done       Status = iota // After is the tool's output
	Rejected                 // the tool would not read the input, which is our fault
	Unreadable               // the output is outside our model
	Invalid                  // the output fails the verifier
	Crashed
	TimedOut
	NotRun // the build lacks the tool, or the tool failed too often to go on
)

// Result is what a tool made of one case.
type Result struct {
	Status  Status
	After   *prog.Func // set for Done, and for Invalid where the output could be had
	Reason  string     // one line, without names or addresses that differ from case to case
	Message string     // the tool's standard error
}

// Run rewrites each case as a function of its own.
func (t *Toolchain) Run(ctx context.Context, cases []*prog.Func) ([]Result, error) {
	return nil, errors.New("llvm: no printer yet")
}

// RunPacked is Run with neighbours of equal settings in one function.
func (t *Toolchain) RunPacked(ctx context.Context, cases []*prog.Func, arena *prog.Arena) ([]Result, error) {
	return t.Run(ctx, cases)
}

// FirstFailure returns the first case that fails, or -1.
func (t *Toolchain) FirstFailure(ctx context.Context, cases []*prog.Func) (int, Result, error) {
	return -1, Result{}, errors.New("llvm: no printer yet")
}
