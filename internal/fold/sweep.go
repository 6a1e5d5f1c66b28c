package fold

import (
	"math"

	"github.com/difftest/difftest/internal/prog"
)

// Sweeps returns the functions with which ldexp's constant folds are compared
// with the oracle on every source of a type. Each has the source as its one
// parameter, and a constant exponent.
//
// For half they have every mode, and every exponent up to those at which all
// sources overflow or vanish. For wider types they have the boundary exponents,
// with denormals kept and with denormals flushed.
func Sweeps(source prog.Scalar) []*prog.Func {
	t := formatOf(source.Bits())
	precision := int64(t.fractionBits)
	reach := t.maxExponent() + precision // from the smallest denormal to past the largest number
	exponents := []int64{1 - reach, -precision - 1, -1, 1, precision, reach - 2}
	all := modes(t.bits, prog.Keep, prog.Flush)
	chosen := []prog.Mode{all[0], all[len(all)-1]}
	if source == prog.Half {
		chosen, exponents = all, []int64{math.MinInt32, -1<<16 - 1, 1<<16 + 1, math.MaxInt32}
		for n := -reach; n <= reach; n++ {
			exponents = append(exponents, n)
		}
	}
	var sweeps []*prog.Func
	for _, mode := range chosen {
		form := ldexpForm{op: prog.MustOp("llvm.amdgcn.ldexp"), source: source.Type(), mode: mode}
		for _, n := range exponents {
			sweeps = append(sweeps, form.draft(variable(form.source)[0], prog.Const(prog.Int(32), uint64(n))))
		}
	}
	return sweeps
}

// Specialize returns a sweep with a constant in the place of its parameter.
func Specialize(sweep *prog.Func, source uint64) *prog.Func {
	f := sweep.Clone()
	f.Insts[0].Args[0] = prog.Const(f.Return.Type, source)
	return f
}

// Evaluator returns a function that runs the rules on Specialize(sweep, source),
// and gives the constant that they make of it. It is good until the engine is
// next used. If the rules make no constant, the result has more bits than a source.
func (e *Engine) Evaluator(sweep *prog.Func) func(source uint64) uint64 {
	s := &e.site
	s.begin(Specialize(sweep, 0))
	s.moveTo(0)
	return func(source uint64) uint64 {
		s.in.Args[0].Imm = source
		if !e.applyFirst(e.forward[s.in.Op]) {
			return math.MaxUint64
		}
		return s.replacement[s.in.Defs[0].ID].Imm
	}
}
