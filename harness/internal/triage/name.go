package triage

import (
	"context"
	"slices"

	"github.com/difftest/difftest/harness/internal/cause"
	"github.com/difftest/difftest/harness/internal/reduce"
	"github.com/difftest/difftest/internal/result"
)

// name gives each group a cause, and reduces it no further than that takes. Users' known lists hold the ids that this
// step gives, so what would change them belongs in review.
func (t *Triage) name(ctx context.Context, reducer reduce.Reducer, groups []*group) error {
	if t.options.Reduce {
		if err := reduceForName(ctx, reducer, groups); err != nil {
			return err
		}
	}
	for _, g := range groups {
		g.cause = t.causeOf(g.trial, false)
		g.firstIDs = []string{g.cause.ID()}
	}
	return nil
}

func reduceForName(ctx context.Context, reducer reduce.Reducer, groups []*group) (err error) {
	certain := func(trial reduce.Trial) bool { return cause.Certain(reduce.Slice(trial)) }
	var uncertain []*group
	for _, g := range groups {
		switch verdict := g.trial.Outcome.Verdict; {
		case verdict == result.Miscompile && !certain(g.trial):
			uncertain = append(uncertain, g)
		case verdict == result.Crash:
			if g.trial, err = reducer.Locate(ctx, g.trial); err != nil {
				return err
			}
		}
	}
	trials, err := reducer.Reduce(ctx, reduce.Deletions, trialsOf(uncertain), certain)
	for i, trial := range trials {
		uncertain[i].trial = trial
	}
	return err
}

// trusted is how many buckets of one chunk must come to a name for it to need no review.
const trusted = 3

// review takes a second look at the names that few groups came to. Such a name is a rare bug's, or else an accident: the
// case has kept something that it does not need. An accident would turn a nightly run red for a bug that is known.
func (t *Triage) review(ctx context.Context, reducer reduce.Reducer, groups []*group) error {
	if !t.options.Reduce {
		return nil
	}
	support := map[cause.Cause]int{}
	for _, g := range groups {
		support[g.cause]++
	}
	doubtful := slices.DeleteFunc(slices.Clone(groups), func(g *group) bool {
		namedByCase := g.cause.Verdict == result.Miscompile || g.cause.Verdict == result.Crash
		return !namedByCase || support[g.cause] >= trusted && !t.options.Each
	})
	trials, err := reducer.Reduce(ctx, reduce.Simplifications, trialsOf(doubtful), nil)
	for i, trial := range trials {
		g := doubtful[i]
		g.trial, g.minimal = trial, true
		g.cause = t.causeOf(trial, g.minimal)
	}
	return err
}

// byCause joins the groups that have one name.
func byCause(groups []*group) []*group {
	var joined []*group
	named := map[cause.Cause]*group{}
	for _, g := range groups {
		if earlier := named[g.cause]; earlier != nil {
			earlier.members, earlier.firstIDs = append(earlier.members, g.members...), append(earlier.firstIDs, g.firstIDs...)
			continue
		}
		named[g.cause], joined = g, append(joined, g)
	}
	return joined
}

func (t *Triage) causeOf(trial reduce.Trial, minimal bool) cause.Cause {
	c := cause.ForReason(trial.Before, trial.Outcome.Verdict, trial.Reason())
	switch {
	case c.Verdict == result.Miscompile && minimal:
		before, after := reduce.Slice(trial)
		c = cause.OfMinimal(trial.Before, trial.Output.After, before, after)
	case c.Verdict == result.Crash && minimal:
		c = cause.OfMinimalCrash(trial.Before, c.Reason)
	case c.Verdict == result.Miscompile:
		c = cause.Of(reduce.Slice(trial))
	case c.Verdict == result.Crash && t.options.Reduce:
		c = cause.OfCrash(trial.Before, c.Reason)
	}
	if t.subject.Name() == result.EngineName && c.Pass != "" {
		c.Pass = result.EngineName // it folds alike whatever pass a case aims at
	}
	return c
}
