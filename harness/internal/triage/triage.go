// Package triage turns failing cases into findings: one for each cause, with a reduced example.
package triage

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/difftest/difftest/harness/internal/cause"
	"github.com/difftest/difftest/harness/internal/reduce"
	"github.com/difftest/difftest/harness/internal/subject"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/oracle"
)

// Options say how much work a failure gets.
type Options struct {
	// Reduce names a cause by its reduced case, and shows that. Without it the subject is never run.
	Reduce bool
	// Each reduces every case, and not just one of those that look alike.
	Each bool
	// Strict reduces licensed and disputed cases too.
	Strict bool
	// Patient reduces hangs too, which takes a whole timeout for each step.
	Patient bool
}

// Case is a case whose verdict is failing, licensed or disputed.
type Case struct {
	Index    int
	Location result.Location
	Before   *prog.Func
	Output   subject.Output
	Outcome  oracle.Outcome
}

// Finding is one cause among the cases of one call to Group.
type Finding struct {
	result.Finding
	// Func is the program in Before. If an earlier case has already shown the cause, Func is nil and the finding has
	// no programs: only its hits are news.
	Func *prog.Func
	// Cases are the positions of the cause's cases in the argument of Group.
	Cases []int
}

// Triage groups the failures of one subject. It is safe for concurrent use.
type Triage struct {
	subject subject.Subject
	options Options

	mu    sync.Mutex
	shown map[string]int // by id, the lowest case that has been returned with its programs
}

// New returns the triage for a subject.
func New(s subject.Subject, options Options) *Triage {
	return &Triage{subject: s, options: options, shown: map[string]int{}}
}

// A group is some cases that are taken to have one cause. The first of them stands for all.
type group struct {
	members []int
	trial   reduce.Trial // the first member, as far as it has been reduced
	reduced bool
	cause   cause.Cause
}

// Group returns a finding for each cause among the cases. Ids and hits depend on these cases alone, so merging the
// findings of many calls gives one result in any order. The cases are not kept.
func (t *Triage) Group(ctx context.Context, judge *oracle.Judge, cases []Case) ([]Finding, error) {
	groups := t.bucket(cases)
	reducer := reduce.Reducer{Subject: t.subject, Judge: judge, Packed: !t.options.Each}
	if err := t.shrink(ctx, reducer, groups); err != nil {
		return nil, err
	}
	groups = t.byCause(groups)
	news := slices.DeleteFunc(slices.Clone(groups), func(g *group) bool { return t.isShown(g.cause.ID(), cases[g.members[0]].Index) })
	if err := t.polish(ctx, reducer, news, cases); err != nil {
		return nil, err
	}
	findings := make([]Finding, len(groups))
	for i, g := range groups {
		findings[i] = g.count(cases)
		if slices.Contains(news, g) {
			t.show(&findings[i], judge, g, cases[g.members[0]])
		}
	}
	return findings, nil
}

// bucket groups the cases without running the subject, in the order of their indices.
func (t *Triage) bucket(cases []Case) []*group {
	order := make([]int, len(cases))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(cases[a].Index, cases[b].Index) })
	type key struct {
		cause  cause.Cause
		detail string
	}
	var groups []*group
	buckets := map[key]*group{}
	for _, i := range order {
		trial := cases[i].trial()
		k := key{cause: cause.ForReason(trial.Before, trial.Outcome.Verdict, trial.Reason())}
		if k.detail = trial.Stack(); trial.Outcome.Verdict == result.Miscompile {
			k.detail = cause.Bucket(reduce.Slice(trial))
		}
		g := buckets[k]
		if g == nil || t.options.Each {
			g = &group{trial: trial}
			buckets[k], groups = g, append(groups, g)
		}
		g.members = append(g.members, i)
	}
	return groups
}

// shrink reduces the groups as far as it takes to name their causes.
func (t *Triage) shrink(ctx context.Context, reducer reduce.Reducer, groups []*group) (err error) {
	if !t.options.Reduce {
		return nil
	}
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
	trials, err := reducer.Shrink(ctx, trialsOf(uncertain), certain)
	for i, trial := range trials {
		uncertain[i].trial = trial
	}
	return err
}

// polish finishes the examples that will be shown. One that cannot be reduced is shown as it came.
func (t *Triage) polish(ctx context.Context, reducer reduce.Reducer, groups []*group, cases []Case) error {
	groups = slices.DeleteFunc(slices.Clone(groups), func(g *group) bool {
		return !t.options.Reduce || !g.cause.Verdict.Fails(t.options.Strict) || g.cause.Verdict == result.Timeout && !t.options.Patient
	})
	same := func(a, b reduce.Trial) bool { return t.causeOf(a) == t.causeOf(b) }
	trials, err := reducer.Polish(ctx, trialsOf(groups), same)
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
		again, err := reducer.Polish(ctx, trialsOf(groups[i:i+1]), same)
		if err != nil {
			return err
		}
		trials[i] = again[0]
	}
	for i, g := range groups {
		if g.reduced = trials[i] != nil; g.reduced {
			g.trial = *trials[i]
		} else {
			g.trial = cases[g.members[0]].trial()
		}
	}
	return nil
}

// slipped returns the miscompiles that would get another name now that they are polished: another constant or opcode
// has set off another bug.
func (t *Triage) slipped(ctx context.Context, reducer reduce.Reducer, groups []*group, polished []*reduce.Trial) ([]int, error) {
	var probes []*group
	for i, trial := range polished {
		if trial != nil && trial.Outcome.Verdict == result.Miscompile {
			probes = append(probes, &group{trial: *trial, members: []int{i}})
		}
	}
	err := t.shrink(ctx, reducer, probes)
	var slipped []int
	for _, probe := range probes {
		if i := probe.members[0]; t.causeOf(probe.trial) != groups[i].cause {
			slipped = append(slipped, i)
		}
	}
	return slipped, err
}

func trialsOf(groups []*group) []reduce.Trial {
	trials := make([]reduce.Trial, len(groups))
	for i, g := range groups {
		trials[i] = g.trial
	}
	return trials
}

// byCause names the groups and joins those with one name.
func (t *Triage) byCause(groups []*group) []*group {
	var joined []*group
	named := map[cause.Cause]*group{}
	for _, g := range groups {
		g.cause = t.causeOf(g.trial)
		if earlier := named[g.cause]; earlier != nil {
			earlier.members = append(earlier.members, g.members...)
			continue
		}
		named[g.cause], joined = g, append(joined, g)
	}
	return joined
}

func (t *Triage) causeOf(trial reduce.Trial) cause.Cause {
	c := cause.ForReason(trial.Before, trial.Outcome.Verdict, trial.Reason())
	switch {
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

func (c Case) trial() reduce.Trial {
	return reduce.Trial{Before: c.Before, Output: c.Output, Outcome: c.Outcome}
}

func (t *Triage) isShown(id string, index int) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	lowest, ok := t.shown[id]
	return ok && lowest < index
}

func (t *Triage) markShown(id string, index int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if lowest, ok := t.shown[id]; !ok || index < lowest {
		t.shown[id] = index
	}
}
