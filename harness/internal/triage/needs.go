package triage

import (
	"github.com/difftest/difftest/harness/internal/reduce"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/record"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/oracle"
)

// needs are the facts that say on which values a rewrite of IR is wrong, each with a way to rule those values out. They tell
// a bug from another in the very same fold, which no edit of the case can: without its trigger there is no fold.
var needs = map[string]func(*prog.Value){
	"needs=nan":      withoutClasses(0x003),
	"needs=tiny":     withoutClasses(0x0f0),
	"needs=past-i32": withinI32,
}

// withoutClasses takes classes as is.fpclass does.
func withoutClasses(classes uint16) func(*prog.Value) {
	return func(v *prog.Value) {
		if v.Type.Elem.IsFloat() {
			v.Attrs.NoFPClass |= classes
		}
	}
}

func withinI32(v *prog.Value) {
	if bits := v.Type.Elem.Bits(); v.Type.Elem.IsInt() && bits > 32 {
		v.Attrs.Lo, v.Attrs.Hi = 1<<bits-1<<31, 1<<31
	}
}

// withNeeds adds those facts to the others about instruction i. One holds if the miscompile is gone once the
// instruction's result and its sources, constants aside, are taken to have no such value.
func withNeeds(others record.Facts, judge *oracle.Judge, trial reduce.Trial, i int) record.Facts {
	return func(fact string) bool {
		ruleOut, isNeed := needs[fact]
		if !isNeed {
			return others(fact)
		}
		if trial.Outcome.Verdict != result.Miscompile || trial.Before.Lang != prog.IR {
			return false
		}
		narrowed := trial.Before.Clone()
		for _, o := range append(narrowed.Insts[i].Defs[:1:1], narrowed.Insts[i].Args...) {
			if o.Kind == prog.Virtual {
				ruleOut(&narrowed.Values[o.ID])
			}
		}
		return judge.Check(narrowed, trial.Output.After).Verdict != result.Miscompile
	}
}
