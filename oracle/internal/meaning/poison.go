package meaning

import (
	"slices"

	"github.com/difftest/difftest/internal/prog"
)

// A set of parameters has a bit for each. The last stands for anything that such a set cannot say.
const otherPoison = 1 << 63

// MayGainPoison reports false only if a poison parameter can do no harm in after that it does not do in before.
// It spares most rewrites a run with PoisonParameters.
func MayGainPoison(before, after *prog.Func) bool {
	if after.Params == 0 {
		return false
	}
	if after.Params > 63 || mayTrap(after) {
		return true
	}
	var few [2][16]uint64
	sure, possible := poisonedBy(before, true, few[0][:0]), poisonedBy(after, false, few[1][:0])
	return !slices.EqualFunc(sure, possible, func(sure, possible uint64) bool { return possible&^sure == 0 })
}

// poisonedBy appends, for each operand that is observed, the parameters whose poison surely or else possibly reaches it, lane for lane.
func poisonedBy(f *prog.Func, surely bool, observed []uint64) []uint64 {
	var few [64]uint64
	sets := append(few[:0], make([]uint64, len(f.Values))...)
	for id := range f.Params {
		sets[id] = 1 << id
	}
	of := func(o prog.Operand) uint64 {
		if o.Kind != prog.Virtual {
			return 0
		}
		return sets[o.ID]
	}
	for i := range f.Insts {
		in := &f.Insts[i]
		info, set := in.Info(), uint64(0)
		for _, o := range in.Args {
			if set |= of(o); info.Is(prog.Observes) {
				observed = append(observed, of(o))
			}
		}
		switch movesLanes := semantics[in.Op] == nil || info.Results[0].Packed; {
		case info.Is(prog.Observes):
			continue
		case movesLanes && surely:
			set = 0
		case movesLanes && set != 0:
			set = otherPoison
		case info.Meaning == prog.MeansSelect && surely:
			set = of(in.Args[0]) | of(in.Args[1])&of(in.Args[2])
		}
		sets[in.Defs[0].ID] = set
	}
	return observed
}

// mayTrap reports whether a function can have undefined behaviour, which counts even in an instruction that nothing uses.
func mayTrap(f *prog.Func) bool {
	for i := range f.Insts {
		if in := &f.Insts[i]; in.Info().Does(prog.Divides) || in.ArgAttrs != nil {
			return true
		}
	}
	return f.Return.Attrs.NoUndef || slices.ContainsFunc(f.Values, func(v prog.Value) bool { return v.Attrs.NoUndef })
}
