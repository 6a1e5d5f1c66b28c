package triage

import (
	"context"
	"slices"

	"github.com/difftest/difftest/harness/internal/reduce"
	"github.com/difftest/difftest/harness/internal/rewrite"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/record"
	"github.com/difftest/difftest/internal/result"
)

// derive gives each group the patterns that would explain its cases, for `known add`, a title and a reach. They come from
// a sample of them.
func (t *Triage) derive(ctx context.Context, reducer reduce.Reducer, groups []*group, suspects []*suspect) error {
	samplesOf := make([][]*suspect, len(groups))
	var unreduced []*suspect
	for n, g := range groups {
		var members []*suspect
		for _, i := range slices.Sorted(slices.Values(g.members)) {
			members = append(members, suspects[i])
		}
		samplesOf[n], _ = sample(members)
		for _, s := range samplesOf[n] {
			if s.minimal == nil {
				unreduced = append(unreduced, s)
			}
		}
	}
	if err := t.isolate(ctx, reducer, unreduced, nil); err != nil {
		return err
	}
	var trials []reduce.Trial
	var owners []*group
	for n, g := range groups {
		for _, s := range samplesOf[n] {
			if s.minimal == nil {
				s.minimal = &s.trial
			}
			trials, owners = append(trials, *s.minimal), append(owners, g)
		}
	}
	patterns, err := t.patternsOf(ctx, reducer, trials)
	for i, p := range patterns {
		g := owners[i]
		if g.patterns = append(g.patterns, p); g.title == "" {
			r := rewriteOf(trials[i])
			g.title, g.reach = r.Title(p), r.Reach(p)
		}
	}
	for i, p := range patterns {
		// A trigger that sets off two operations of a unit is taken to set off the others too.
		unit, g := rewriteOf(trials[i]).Describe().Unit, owners[i]
		if unit != "" && p.Trigger != "" && slices.ContainsFunc(g.patterns, func(q record.Pattern) bool { return q.Trigger == p.Trigger && q.Of[0] != p.Of[0] }) {
			g.patterns[slices.IndexFunc(g.patterns, func(q record.Pattern) bool { return q.String() == p.String() })].Of = append([]record.Term{unit}, p.Of[1:]...)
		}
	}
	return err
}

// patternsOf returns a pattern for each reduced trial. It has the features without which the trial does not fail.
func (t *Triage) patternsOf(ctx context.Context, reducer reduce.Reducer, trials []reduce.Trial) ([]record.Pattern, error) {
	type experiment struct {
		trial   int
		feature record.Term
		f       int // in funcs, or -1 if the feature cannot be taken out
	}
	var experiments []experiment
	var funcs []*prog.Func
	patterns := make([]record.Pattern, len(trials))
	for i, trial := range trials {
		trial.Before = marked(trial.Before)
		d := rewriteOf(trial).Describe()
		symptom := t.symptom(trial)
		patterns[i] = d.Pattern
		patterns[i].Pass, patterns[i].Verdicts = record.PassName(symptom.Pass), []result.Verdict{symptom.Verdict}
		if symptom.Verdict == result.Timeout {
			continue // its reason has the time limit in it, and it was not reduced
		}
		patterns[i].Message = symptom.Reason
		for _, feature := range d.Features {
			e := experiment{i, feature, -1}
			if f := without(trial.Before, d.At, feature); f != nil {
				e.f, funcs = len(funcs), append(funcs, f)
			}
			experiments = append(experiments, e)
		}
	}
	outcomes, err := reducer.Confirm(ctx, funcs)
	if err != nil {
		return nil, err
	}
	for _, e := range experiments {
		switch p := &patterns[e.trial]; {
		case e.f >= 0 && outcomes[e.f].Outcome.Verdict.Fails(false):
		case e.f >= 0 && p.Trigger == "":
			p.Trigger = e.feature
		case p.Trigger != "" && rewrite.IsAboutConstant(e.feature): // it may only be what makes the fault show
		default:
			p.Of = append(p.Of, e.feature)
		}
	}
	return patterns, nil
}
