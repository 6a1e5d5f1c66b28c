package oracle

import (
	"iter"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/oracle/internal/meaning"
)

// reading is one way to run both sides. The first compares their bits, and gives the verdict unless another finds that
// the rewrite promises more than the original did.
type reading uint8

const (
	asHardware     reading = iota
	withMathPoison         // IR's nnan and ninf make poison
	withLiberties          // the other fast-math flags are used
	withPoison             // parameters are poison
)

func (r reading) options(before, after *prog.Func) meaning.Options {
	if r == withLiberties {
		return meaning.Options{Liberties: true, Reorders: meaning.SpreadFlags(before, after)}
	}
	return meaning.Options{MathPoison: r == withMathPoison, PoisonParameters: r == withPoison}
}

// furtherReadings yields those under which the rewritten function can do something that it does not do as hardware.
func furtherReadings(before, after *prog.Func) iter.Seq[reading] {
	return func(yield func(reading) bool) {
		var flags prog.Flags
		for i := range after.Insts {
			flags |= after.Insts[i].Flags
		}
		finite, free := flags&(prog.NNaN|prog.NInf) != 0, flags&prog.NSZ != 0 || meaning.SpreadFlags(before, after) != 0
		isIR := after.Lang == prog.IR
		for r, applies := range [...]bool{withMathPoison: finite && isIR, withLiberties: free || finite && !isIR, withPoison: meaning.MayGainPoison(before, after)} {
			if applies && !yield(reading(r)) {
				return
			}
		}
	}
}
