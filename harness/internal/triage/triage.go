// Package triage turns failing cases into findings: one for each cause, with a reduced example.
package triage

import (
	"cmp"
	"context"
	"slices"
	"strings"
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
	if err := t.advance(ctx, groups, reducer.Shrink); err != nil {
		return nil, err
	}
	groups = byCause(groups)
	news := slices.DeleteFunc(slices.Clone(groups), func(g *group) bool { return t.isShown(g.cause.ID(), cases[g.members[0]].Index) })
	polish := func(ctx context.Context, trials []reduce.Trial) ([]reduce.Trial, error) {
		return reducer.Polish(ctx, trials, func(a, b reduce.Trial) bool { return causeOf(a) == causeOf(b) })
	}
	if err := t.advance(ctx, news, polish); err != nil {
		return nil, err
	}
	if err := t.confirm(ctx, reducer, news, cases); err != nil {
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
		if trial.Outcome.Verdict.Fails(false) {
			k.detail = cause.Bucket(reduce.Slice(trial)) + stackOf(trial.Output.Message)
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

// advance takes the groups that are worth reducing through one stage of reduction.
func (t *Triage) advance(ctx context.Context, groups []*group, stage func(context.Context, []reduce.Trial) ([]reduce.Trial, error)) error {
	var chosen []*group
	var trials []reduce.Trial
	for _, g := range groups {
		// Each candidate that hangs would cost a whole timeout.
		if verdict := g.trial.Outcome.Verdict; t.options.Reduce && verdict.Fails(t.options.Strict) && verdict != result.Timeout {
			chosen, trials = append(chosen, g), append(trials, g.trial)
		}
	}
	trials, err := stage(ctx, trials)
	if err != nil {
		return err
	}
	for i, g := range chosen {
		g.trial, g.reduced = trials[i], true
	}
	return nil
}

// confirm runs each reduced case alone. One that fails only among neighbours gives way to the case as it came.
func (t *Triage) confirm(ctx context.Context, reducer reduce.Reducer, groups []*group, cases []Case) error {
	groups = slices.DeleteFunc(slices.Clone(groups), func(g *group) bool { return !g.reduced })
	funcs := make([]*prog.Func, len(groups))
	for i, g := range groups {
		funcs[i] = g.trial.Before
	}
	trials, err := reducer.Alone(ctx, funcs)
	if err != nil {
		return err
	}
	for i, g := range groups {
		if g.reduced = trials[i].Outcome.Verdict == g.cause.Verdict; g.reduced {
			g.trial = trials[i]
		} else {
			g.trial = cases[g.members[0]].trial()
		}
	}
	return nil
}

// byCause names the groups and joins those with one name.
func byCause(groups []*group) []*group {
	var joined []*group
	named := map[cause.Cause]*group{}
	for _, g := range groups {
		g.cause = causeOf(g.trial)
		if earlier := named[g.cause]; earlier != nil {
			earlier.members = append(earlier.members, g.members...)
			continue
		}
		named[g.cause], joined = g, append(joined, g)
	}
	return joined
}

func causeOf(t reduce.Trial) cause.Cause {
	if verdict := t.Outcome.Verdict; !verdict.Fails(false) || verdict == result.Timeout {
		return cause.ForReason(t.Before, verdict, t.Reason())
	}
	before, after := reduce.Slice(t)
	return cause.Of(before, after, t.Outcome.Verdict, t.Reason())
}

// stackOf returns the offsets in LLVM's stack dump, which tell the crashes of one build apart.
func stackOf(message string) string {
	var offsets strings.Builder
	for line := range strings.Lines(message) {
		// Addresses change from run to run, but not within a page.
		if _, address, ok := strings.Cut(line, " 0x0000"); ok && len(address) >= 12 {
			offsets.WriteString(address[9:12])
		}
	}
	return offsets.String()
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
