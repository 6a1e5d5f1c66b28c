package triage

import (
	"context"
	"slices"

	"github.com/difftest/difftest/harness/internal/reduce"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/record"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/oracle"
)

const (
	// maxTriggers bounds the triggers that are taken out of one case.
	maxTriggers = 12
	// samples is how many cases that look alike are reduced in vain before the others are taken to be new too.
	samples = 24
	// maxRare is how many unexplained miscompiles of a chunk are worth reducing again on more inputs.
	maxRare = 4
)

// A suspect is a failing case while records are tried on it.
type suspect struct {
	trial reduce.Trial // the case, less the triggers that were taken out
	// minimal is trial, reduced as far as it goes, if it came to that.
	minimal *reduce.Trial
	// record is the first whose trigger changed the failure, and example the case as it was then.
	record    *record.Record
	example   reduce.Trial
	explained bool // without the triggers, nothing fails
}

// explain takes the triggers of records out of each case until it passes, or no record fits what is left.
func (t *Triage) explain(ctx context.Context, reducer reduce.Reducer, shelf record.Shelf, trials []reduce.Trial) ([]*suspect, error) {
	suspects := make([]*suspect, len(trials))
	for i, trial := range trials {
		suspects[i] = &suspect{trial: trial}
	}
	for _, tier := range shelf {
		open := slices.DeleteFunc(slices.Clone(suspects), func(s *suspect) bool { return s.explained || !s.trial.Outcome.Verdict.Fails(false) })
		for _, s := range open {
			s.record = nil
		}
		for round := 0; round < maxTriggers && len(open) > 0; round++ {
			var err error
			if open, err = t.takeOutTriggers(ctx, reducer, tier, open); err != nil {
				return nil, err
			}
		}
	}
	return suspects, nil
}

// takeOutTriggers is one round of explain. It returns the suspects that lost a trigger and still fail.
func (t *Triage) takeOutTriggers(ctx context.Context, reducer reduce.Reducer, records []*record.Record, suspects []*suspect) ([]*suspect, error) {
	matches := map[*suspect][]match{}
	var unclear []*suspect
	for _, s := range suspects {
		s.trial.Before, s.minimal = marked(s.trial.Before), nil
		if matches[s] = t.find(reducer.Judge, s.trial, records, false); matches[s] == nil {
			unclear = append(unclear, s)
		}
	}
	if err := t.findReduced(ctx, reducer, records, unclear, matches); err != nil {
		return nil, err
	}
	var tried, failing []*suspect
	var taken []*record.Record
	var funcs []*prog.Func
	for _, s := range suspects {
		for _, m := range matches[s] {
			if f := m.takeOut(s.trial.Before); f != nil {
				tried, taken, funcs = append(tried, s), append(taken, m.record), append(funcs, f)
				break
			}
		}
	}
	trials, err := reducer.Confirm(ctx, funcs)
	if err != nil {
		return nil, err
	}
	for i, s := range tried {
		if s.record == nil && t.symptom(trials[i]) != t.symptom(s.trial) {
			s.record, s.example = taken[i], s.trial
		}
		if s.explained = !trials[i].Outcome.Verdict.Fails(false); !s.explained {
			s.trial, s.minimal, failing = trials[i], nil, append(failing, s)
		}
	}
	return failing, nil
}

// findReduced looks for a match while it reduces the suspects: other folds can hide a rewrite, or add to it. A new bug may
// have thousands of cases, so most are spared once enough like them have come to nothing.
func (t *Triage) findReduced(ctx context.Context, reducer reduce.Reducer, records []*record.Record, suspects []*suspect, matches map[*suspect][]match) error {
	reduceAll := func(some []*suspect) error {
		err := t.isolate(ctx, reducer, some, func(trial reduce.Trial) bool { return t.find(reducer.Judge, trial, records, false) != nil })
		for _, s := range some {
			if s.minimal != nil {
				matches[s] = t.find(reducer.Judge, *s.minimal, records, true)
			}
		}
		return err
	}
	first, rest := sample(suspects)
	if err := reduceAll(first); err != nil {
		return err
	}
	// A fault that few inputs show can seem to go with a harmless edit, which leaves a rare case half reduced.
	rare := slices.DeleteFunc(slices.Clone(first), func(s *suspect) bool { return matches[s] != nil || s.trial.Outcome.Verdict != result.Miscompile })
	if quick := reducer.Judge; len(rare) <= maxRare && !t.options.Each {
		reducer.Judge = oracle.NewThoroughJudge()
		if err := reduceAll(rare); err != nil {
			return err
		}
		reducer.Judge = quick
	}
	hopeful := map[bucketKey]bool{}
	for _, s := range first {
		key := bucketOf(s.trial)
		hopeful[key] = hopeful[key] || matches[s] != nil
	}
	return reduceAll(slices.DeleteFunc(rest, func(s *suspect) bool { return !hopeful[bucketOf(s.trial)] }))
}

// sample parts the first few suspects of each bucket from the others.
func sample(suspects []*suspect) (first, rest []*suspect) {
	seen := map[bucketKey]int{}
	for _, s := range suspects {
		key, limit := bucketOf(s.trial), samples
		if s.trial.Output.Settled {
			limit = samples / 6 // each candidate that fails costs a process
		}
		if seen[key]++; seen[key] <= limit {
			first = append(first, s)
		} else {
			rest = append(rest, s)
		}
	}
	return first, rest
}

// isolate sets minimal, but not for a hang, where each step would take a whole timeout.
func (t *Triage) isolate(ctx context.Context, reducer reduce.Reducer, suspects []*suspect, enough func(reduce.Trial) bool) error {
	suspects = slices.DeleteFunc(slices.Clone(suspects), func(s *suspect) bool { return s.trial.Outcome.Verdict == result.Timeout })
	trials := make([]reduce.Trial, len(suspects))
	for i, s := range suspects {
		trials[i] = s.trial
	}
	trials, err := reducer.Reduce(ctx, reduce.Simplifications, trials, enough)
	for i := range trials {
		suspects[i].minimal = &trials[i]
	}
	return err
}
