package triage

import (
	"slices"

	"github.com/difftest/difftest/harness/internal/reduce"
	"github.com/difftest/difftest/harness/internal/rewrite"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/record"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/oracle"
)

// A match is a pattern that fits a failing case.
type match struct {
	record  *record.Record
	pattern *record.Pattern
	marks   []int32 // of the instructions at which it fits
}

// marked returns a copy of f whose instructions have their numbers, from 1, as their lines. Edits keep lines, so an
// instruction can be found again in a slice or a reduced case.
func marked(f *prog.Func) *prog.Func {
	f = f.Clone()
	for i := range f.Insts {
		f.Insts[i].Line = int32(i + 1)
	}
	return f
}

func indexOf(f *prog.Func, mark int32) int {
	return slices.IndexFunc(f.Insts, func(in prog.Inst) bool { return in.Line == mark })
}

func (t *Triage) symptom(trial reduce.Trial) record.Symptom {
	s := record.Symptom{Pass: trial.Before.Pass, Verdict: trial.Outcome.Verdict, Reason: trial.Reason()}
	if t.subject.Name() == result.EngineName {
		s.Pass = result.EngineName // it folds alike whatever pass a case aims at
	}
	return s
}

// rewriteOf leaves out an output that was refused, since a tool does not always give one.
func rewriteOf(trial reduce.Trial) *rewrite.Rewrite {
	if trial.Output.Settled {
		return rewrite.Of(trial.Before, nil)
	}
	return rewrite.Of(trial.Before, trial.Output.After)
}

// find returns the patterns that fit a marked trial. Those with a trigger come first, since taking one out in vain leaves
// the case for the others, and then the narrowest.
//
// They must fit where the first wrong value is computed, and explain all that came in there. A trial that is minimal needs
// all that it has, so there they may fit anywhere, and other rewrites may have brought something in too.
func (t *Triage) find(judge *oracle.Judge, trial reduce.Trial, records []*record.Record, minimal bool) []match {
	if trial.Output.After != nil {
		trial.Output.After = marked(trial.Output.After)
	}
	before, after := reduce.Slice(trial)
	r, symptom := rewriteOf(trial), t.symptom(trial)
	added := r.Added(func(in *prog.Inst) bool { return indexOf(after, in.Line) >= 0 })
	var places []int
	for i, in := range trial.Before.Insts {
		if in.Line != 0 && (minimal || indexOf(before, in.Line) >= 0) {
			places = append(places, i)
		}
	}
	var matches []match
	for _, rec := range records {
		for k := range rec.Patterns {
			m := match{record: rec, pattern: &rec.Patterns[k]}
			if !m.pattern.Shows(symptom) {
				continue
			}
			foreign := m.pattern.Foreign(added)
			for _, i := range places {
				if (foreign == 0 || minimal && foreign <= r.OthersMayAdd(i)) && m.pattern.Fits(withNeeds(r.At(i), judge, trial, i)) {
					m.marks = append(m.marks, trial.Before.Insts[i].Line)
				}
			}
			if len(m.marks) > 0 {
				matches = append(matches, m)
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return record.Narrower(a.pattern, b.pattern) })
	return matches
}

// takeOut returns f without the trigger at any of the match's places, or nil if it cannot be had.
func (m match) takeOut(f *prog.Func) *prog.Func {
	var taken *prog.Func
	for n, mark := range m.marks {
		i := indexOf(f, mark)
		if i < 0 || n > 0 && !m.pattern.Trigger.Holds(rewrite.Of(f, nil).At(i)) {
			continue // it went with an earlier one
		}
		next := without(f, i, m.pattern.Trigger)
		if next == nil {
			next = reduce.Cut(f, i)
		}
		if next != nil {
			f, taken = next, next
		}
	}
	return taken
}

// without returns f with the least change that keeps instruction i and makes a term false of it, or nil. The pass can then
// still do its rewrite, so that anything else that is wrong with it shows.
func without(f *prog.Func, i int, term record.Term) *prog.Func {
	r := rewrite.Of(f, nil)
	if term == "" || !term.Holds(r.At(i)) {
		return nil
	}
	return reduce.Vary(f, r.Near(i), func(varied *prog.Func) bool {
		at := indexOf(varied, f.Insts[i].Line)
		return at >= 0 && !term.Holds(rewrite.Of(varied, nil).At(at))
	})
}
