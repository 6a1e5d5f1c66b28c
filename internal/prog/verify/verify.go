// Package verify says whether LLVM would accept a function, and whether machine code exists for it.
package verify

import "github.com/difftest/difftest/internal/prog"

// Invalid says why LLVM would not accept a function.
type Invalid struct {
	Inst   int // the index of the guilty instruction
	Reason string
}

func (e *Invalid) Error() string { return e.Reason }

// Func returns an *Invalid unless f is a valid program for its release and
// processor. The oracle and the engine may assume that of their input.
func Func(f *prog.Func) error {
	if f.Lang == prog.IR {
		return validateIR(f)
	}
	return validateMIR(f)
}
