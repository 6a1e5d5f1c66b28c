package triage

import (
	"github.com/difftest/difftest/harness/internal/reduce"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/record"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/oracle"
)

// needs are the facts that say on which values a rewrite of IR is wrong, with their classes as in is.fpclass. They tell
// a bug from another in the very same fold, which no edit of the case can: without its trigger there is no fold.
var needs = map[string]uint16{"needs=nan": 0x003, "needs=tiny": 0x0f0}

// withNeeds adds those facts to the others about instruction i. One holds if the miscompile is gone once the
// instruction's result and its sources, constants aside, are taken to be outside the classes.
func withNeeds(others record.Facts, judge *oracle.Judge, trial reduce.Trial, i int) record.Facts {
	return func(fact string) bool {
		classes, isNeed := needs[fact]
		if !isNeed {
			return others(fact)
		}
		if trial.Outcome.Verdict != result.Miscompile || trial.Before.Lang != prog.IR {
			return false
		}
		narrowed := trial.Before.Clone()
		for _, o := range append(narrowed.Insts[i].Defs[:1:1], narrowed.Insts[i].Args...) {
			if o.Kind == prog.Virtual && o.Type.Elem.IsFloat() {
				narrowed.Values[o.ID].Attrs.NoFPClass |= classes
			}
		}
		return judge.Check(narrowed, trial.Output.After).Verdict != result.Miscompile
	}
}
