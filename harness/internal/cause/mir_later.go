package cause

import (
	"slices"

	"github.com/difftest/difftest/internal/prog"
)

// laterSuspects names a miscompile of a case that has DPP, a plain access or a branch. The passes for those treat most
// opcodes alike, so no class is part of the name. No id from before such cases existed is changed by it.
func laterSuspects(d *diff) (s suspects, ok bool) {
	has := func(property func(*prog.Inst) bool) bool {
		return slices.ContainsFunc(d.before.Insts, func(in prog.Inst) bool { return property(&in) })
	}
	var change string
	var needs []trait
	switch {
	case has((*prog.Inst).IsBranch) || d.before.Pass == prog.ExecMasking:
		change, needs = "rewritten before a branch", []trait{{"a live SCC", liveSCC}}
	case has(func(in *prog.Inst) bool { return in.Info().Space != 0 }) && d.before.Pass == prog.LoadStoreOpt:
		change, needs = "rewritten among loads and stores", commonNeeds
	case has(hasDPP) && d.before.Pass == prog.DPPCombine:
		change, needs = "combined with a DPP move", slices.Concat([]trait{reversedWithDPP}, commonNeeds)
	case slices.ContainsFunc(d.touched, hasDPP):
		change, needs = "with DPP rewritten", commonNeeds
	default:
		return s, false
	}
	return suspects{classes: []string{anyClass}, changes: []string{change}, needs: holding(needs, d)}, true
}

func hasDPP(in *prog.Inst) bool { return in.DPP.On }

var reversedWithDPP = trait{"a reversed opcode", func(d *diff) bool {
	return slices.ContainsFunc(d.after.Insts, func(in prog.Inst) bool { return in.DPP.On && in.Info().DPPSource(d.after.Target.CPU) != 0 })
}}
