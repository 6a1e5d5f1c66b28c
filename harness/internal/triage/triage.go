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
	members  []int
	trial    reduce.Trial // the first member, as far as it has been reduced
	stripped bool         // it has been reviewed
	reduced  bool         // it has been polished
	cause    cause.Cause
	// firstIDs are what its buckets were called before the review.
	firstIDs []string
}

// Group returns a finding for each cause among the cases. Ids and hits depend on these cases alone, so merging the
// findings of many calls gives one result in any order. The cases are not kept.
func (t *Triage) Group(ctx context.Context, cases []Case) ([]Finding, error) {
	quick := reduce.Reducer{Subject: t.subject, Judge: oracle.NewJudge(), Packed: !t.options.Each}
	thorough := quick
	thorough.Judge = oracle.NewThoroughJudge()
	groups := t.bucket(cases)
	if err := t.name(ctx, quick, groups); err != nil {
		return nil, err
	}
	if err := t.review(ctx, thorough, groups); err != nil {
		return nil, err
	}
	groups = byCause(groups)
	news := slices.DeleteFunc(slices.Clone(groups), func(g *group) bool { return t.isShown(g.cause.ID(), cases[g.members[0]].Index) })
	if err := t.polish(ctx, quick, thorough, news, cases); err != nil {
		return nil, err
	}
	findings := make([]Finding, len(groups))
	for i, g := range groups {
		findings[i] = g.count(cases)
		if slices.Contains(news, g) {
			judge := quick.Judge // more inputs could turn a licensed case into something else
			if t.options.Each || g.cause.Verdict == result.Miscompile {
				judge = thorough.Judge
			}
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

func trialsOf(groups []*group) []reduce.Trial {
	trials := make([]reduce.Trial, len(groups))
	for i, g := range groups {
		trials[i] = g.trial
	}
	return trials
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
