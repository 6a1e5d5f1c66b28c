package triage

import (
	"context"

	"github.com/difftest/difftest/harness/internal/reduce"
	"github.com/difftest/difftest/harness/internal/subject"
	"github.com/difftest/difftest/internal/record"
	"github.com/difftest/difftest/internal/result"
)

// reduceExamples finishes the examples that will be shown. One that cannot be reduced is shown as it came.
func (t *Triage) reduceExamples(ctx context.Context, quick, thorough reduce.Reducer, groups []*group) error {
	var plain, elusive []*group // elusive: it takes the thorough judge to see what is wrong
	for _, g := range groups {
		switch verdict := g.verdict(); {
		case !t.options.Reduce || !verdict.Fails(t.options.Strict) || verdict == result.Timeout && !t.options.Patient:
		case g.record != nil && !g.record.Shipped && !t.options.Each: // a campaign's known bug was reduced when it was listed
		case subject.Judge(quick.Judge, g.trial.Before, g.trial.Output).Verdict == verdict:
			plain = append(plain, g)
		default:
			elusive = append(elusive, g)
		}
	}
	if err := t.canonicalize(ctx, quick, plain); err != nil {
		return err
	}
	return t.canonicalize(ctx, thorough, elusive)
}

func (t *Triage) canonicalize(ctx context.Context, reducer reduce.Reducer, groups []*group) error {
	keepsName := func(i int, trial reduce.Trial) bool {
		if g := groups[i]; g.record != nil {
			trial.Before = marked(trial.Before)
			return t.find(reducer.Judge, trial, []*record.Record{g.record}, true) != nil
		}
		return t.causeOf(trial, groups[i].minimal) == groups[i].cause
	}
	trials, err := reducer.Canonicalize(ctx, trialsOf(groups), keepsName)
	if err != nil {
		return err
	}
	reducer.Packed = false
	slipped, err := t.slipped(ctx, reducer, groups, trials)
	if err != nil {
		return err
	}
	reducer.Cautious = true
	for _, i := range slipped {
		again, err := reducer.Canonicalize(ctx, trialsOf(groups[i:i+1]), func(_ int, trial reduce.Trial) bool { return keepsName(i, trial) })
		if err != nil {
			return err
		}
		trials[i] = again[0]
	}
	for i, g := range groups {
		if g.reduced = trials[i] != nil; g.reduced {
			g.trial = *trials[i]
		} else {
			g.trial = g.first
		}
	}
	return nil
}

// slipped returns the miscompiles that would get another name now that they are canonical: another constant or opcode
// has set off another bug.
func (t *Triage) slipped(ctx context.Context, reducer reduce.Reducer, groups []*group, canonical []*reduce.Trial) ([]int, error) {
	var probes []*group
	for i, trial := range canonical {
		if trial != nil && trial.Outcome.Verdict == result.Miscompile {
			probes = append(probes, &group{trial: *trial, members: []int{i}})
		}
	}
	suspects, err := t.explain(ctx, reducer, t.options.Records, trialsOf(probes))
	if err != nil {
		return nil, err
	}
	var slipped []int
	var unexplained []*group
	for n, probe := range probes {
		i, s := probe.members[0], suspects[n]
		if !s.explained && groups[i].record == nil {
			unexplained = append(unexplained, probe)
		} else if !s.explained || s.record != groups[i].record {
			slipped = append(slipped, i)
		}
	}
	err = reduceForName(ctx, reducer, unexplained)
	for _, probe := range unexplained {
		if i := probe.members[0]; t.causeOf(probe.trial, groups[i].minimal) != groups[i].cause {
			slipped = append(slipped, i)
		}
	}
	return slipped, err
}
