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
	"github.com/difftest/difftest/internal/record"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/oracle"
)

// Options say how much work a failure gets.
type Options struct {
	// Reduce names a cause by its reduced case, and shows that. Without it and Records, the subject is never run.
	Reduce bool
	// Each reduces every case, and not just one of those that look alike.
	Each bool
	// Strict reduces licensed and disputed cases too.
	Strict bool
	// Patient reduces hangs too, which takes a whole timeout for each step.
	Patient bool
	// Records explain the failures that are known. Trying them runs the subject, whatever Reduce says.
	Records record.Shelf
	// Listed reports whether a hashed id is known as it is, and so needs no patterns. It may be nil.
	Listed func(id string) bool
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
	first   reduce.Trial // the first member, less the triggers of other bugs
	trial   reduce.Trial // first, as far as it has been reduced
	minimal bool         // it has been reviewed
	reduced bool         // it is fit to be shown
	// record explains its cases. If there is none, cause names them, and patterns describe them.
	record   *record.Record
	cause    cause.Cause
	patterns []record.Pattern
	title    string
	reach    result.Reach
	// firstIDs are what its buckets were called before the review.
	firstIDs []string
}

func (t *Triage) idOf(g *group) string {
	if g.record != nil {
		return g.record.ID
	}
	return t.options.Records.Apart(g.cause.ID())
}

// Group returns a finding for each cause among the cases. Ids and hits depend on these cases alone, so merging the
// findings of many calls gives one result in any order. The cases are not kept.
func (t *Triage) Group(ctx context.Context, cases []Case) ([]Finding, error) {
	quick := reduce.Reducer{Subject: t.subject, Judge: oracle.NewJudge(), Packed: !t.options.Each}
	thorough := quick
	thorough.Judge = oracle.NewThoroughJudge()
	finder := quick // of the failures
	if t.options.Each {
		finder = thorough
	}
	trials := make([]reduce.Trial, len(cases))
	for i, c := range cases {
		trials[i] = c.trial()
	}
	suspects, err := t.explain(ctx, finder, t.options.Records, trials)
	if err != nil {
		return nil, err
	}
	recorded, groups := t.bucket(cases, suspects)
	if err := t.name(ctx, quick, groups); err != nil {
		return nil, err
	}
	if err := t.review(ctx, thorough, groups); err != nil {
		return nil, err
	}
	groups = byCause(groups)
	if err := t.derive(ctx, finder, slices.DeleteFunc(slices.Clone(groups), t.needsNoPatterns), suspects); err != nil {
		return nil, err
	}
	groups = append(groups, recorded...)
	news := slices.DeleteFunc(slices.Clone(groups), func(g *group) bool { return t.isShown(t.idOf(g), cases[g.members[0]].Index) })
	if err := t.reduceExamples(ctx, quick, thorough, news); err != nil {
		return nil, err
	}
	findings := make([]Finding, len(groups))
	for i, g := range groups {
		findings[i] = t.count(g, cases)
		if slices.Contains(news, g) {
			judge := quick.Judge // more inputs could turn a licensed case into something else
			if t.options.Each || g.verdict() == result.Miscompile {
				judge = thorough.Judge
			}
			t.show(&findings[i], judge, g, cases[g.members[0]])
		}
	}
	return findings, nil
}

func (t *Triage) needsNoPatterns(g *group) bool {
	return !t.options.Reduce || !g.verdict().Fails(false) || t.options.Listed != nil && t.options.Listed(t.idOf(g))
}

func (g *group) verdict() result.Verdict { return g.first.Outcome.Verdict }

// bucketKey is the same for cases that look alike.
type bucketKey struct {
	cause  cause.Cause
	detail string
}

func bucketOf(trial reduce.Trial) bucketKey {
	k := bucketKey{cause.ForReason(trial.Before, trial.Outcome.Verdict, trial.Reason()), trial.Stack()}
	if trial.Outcome.Verdict == result.Miscompile {
		k.detail = cause.Bucket(reduce.Slice(trial))
	}
	return k
}

// bucket groups the cases, in the order of their indices: by record, and the unexplained by their looks.
func (t *Triage) bucket(cases []Case, suspects []*suspect) (recorded, others []*group) {
	order := make([]int, len(cases))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(cases[a].Index, cases[b].Index) })
	byRecord, buckets := map[*record.Record]*group{}, map[bucketKey]*group{}
	for _, i := range order {
		s := suspects[i]
		if s.explained {
			if byRecord[s.record] == nil {
				byRecord[s.record] = &group{first: s.example, trial: s.example, record: s.record}
				recorded = append(recorded, byRecord[s.record])
			}
			byRecord[s.record].members = append(byRecord[s.record].members, i)
			continue
		}
		key := bucketOf(s.trial)
		if buckets[key] == nil || t.options.Each {
			buckets[key] = &group{first: s.trial, trial: s.trial}
			others = append(others, buckets[key])
		}
		buckets[key].members = append(buckets[key].members, i)
	}
	return recorded, others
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
