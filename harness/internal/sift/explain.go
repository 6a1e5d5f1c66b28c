package sift

import (
	"slices"

	"github.com/difftest/difftest/harness/internal/blame"
	"github.com/difftest/difftest/harness/internal/trigger"
	"github.com/difftest/difftest/internal/record"
	"github.com/difftest/difftest/internal/result"
)

// maxReductions bounds how often one case is reduced to a known bug, and found to fail without it too.
const maxReductions = 4

// A suspect is a failing case while bugs are tried on it.
type suspect struct {
	Failure
	original *program
	// stripped is the case less the triggers that were taken out. It still fails.
	stripped *program
	spent    map[*record.Pattern]bool
	// blamed is stripped with its guilty pass, once that has been looked for.
	blamed *example

	// bug explains the case, which stopped failing when its trigger was taken out of stripped.
	bug *bug
	// example is set if the case has been reduced to that bug.
	example *example
}

// suspect returns nil for a failure that is shown as it came.
func (s *Sifter) suspect(c Failure) *suspect {
	if !s.options.Reduce && len(s.rules) == 0 || !c.Outcome.Verdict.Fails(s.options.Strict && s.options.Patient) {
		return nil
	}
	p := programOf(c)
	if p == nil {
		return nil
	}
	return &suspect{Failure: c, original: p, stripped: p, spent: map[*record.Pattern]bool{}}
}

// explain takes out of each open suspect the trigger of one rule after another that fits it, until it passes. That costs
// one more compilation of most cases, and nothing is reduced.
func (g *sifting) explain(suspects []*suspect, rules []rule) error {
	for {
		var tried []*suspect
		var taken [][]match // each from the one that is tried on
		var programs []*program
		for _, one := range suspects {
			if one.bug != nil {
				continue
			}
			matches := one.stripped.matches(slices.DeleteFunc(slices.Clone(rules), one.rulesOut))
			for i, m := range matches {
				one.spent[m.pattern] = true
				if p := one.stripped.without(m); p != nil {
					tried, taken, programs = append(tried, one), append(taken, matches[i:]), append(programs, p)
					break
				}
			}
		}
		if len(tried) == 0 {
			return nil
		}
		if err := g.run(programs...); err != nil {
			return err
		}
		for i, one := range tried {
			if programs[i].cures(one.stripped) {
				if agrees, err := g.blames(one, taken[i]); err != nil {
					return err
				} else if !agrees {
					continue
				}
			}
			one.learn(taken[i][0].bug, programs[i])
		}
		suspects = tried
	}
}

// rulesOut reports whether a rule has been tried on the suspect, or names a pass that is known to be innocent.
func (one *suspect) rulesOut(r rule) bool {
	return one.spent[r.pattern] || one.blamed != nil && !one.blamed.mayBeOf(r)
}

// blames reports whether a suspect's guilty pass can be that of the first match, or of another with its bug and its trigger.
// Most of a campaign's failures are the selector's, so there that is taken on trust, if the pattern has seen its work in the code.
func (g *sifting) blames(one *suspect, matches []match) (_ bool, err error) {
	first := matches[0].pattern
	isSelector := (first.Pass == "amdgpu-isel" || first.Pass == blame.GlobalISel) && trigger.SpeaksOfCode(first)
	if first.Pass == blame.Unknown || isSelector && !g.options.Each && one.stripped.outcome.Verdict == result.Miscompile {
		return true, nil
	}
	if one.blamed == nil {
		if one.blamed, err = g.blame(one.stripped, passesOfFirst(matches)...); err != nil {
			return false, err
		}
	}
	return slices.ContainsFunc(matches, func(m match) bool {
		return m.bug == matches[0].bug && m.pattern.Trigger == first.Trigger && one.blamed.mayBeOf(m.rule)
	}), nil
}

func (e *example) mayBeOf(r rule) bool {
	return record.PassName(e.pass) == r.pattern.Pass || e.pass == blame.Unknown || r.pattern.Pass == blame.Unknown
}

// learn takes in what became of the suspect without a bug's trigger.
func (one *suspect) learn(b *bug, without *program) {
	switch v := without.outcome.Verdict; {
	case without.cures(one.stripped):
		one.bug = b
	case v == one.stripped.outcome.Verdict || v == result.Miscompile: // Anything else may be the doing of the edit.
		one.stripped, one.blamed = without, nil
	}
}

// investigate reduces and blames a suspect. If that ends at a known bug, it has yet to be shown that the case as it came has
// no other: the reducer may have left a new bug for the known one.
func (g *sifting) investigate(one *suspect) error {
	var unlisted *suspect
	start, allows := one.original, func(*program) bool { return true }
	for round := 1; ; round++ {
		e, err := g.reduce(start, allows)
		if err != nil || e == nil {
			return err
		}
		rules := slices.DeleteFunc(slices.Clone(g.known), func(r rule) bool { return !e.mayBeOf(r) })
		shown, err := g.takeOutWhatShows(one, e, rules)
		if err == nil && shown == nil && round == 1 { // The reducer may have changed what a pattern speaks of.
			err = g.explain([]*suspect{one}, rules)
		}
		if shown != nil && !shown.listed && unlisted == nil {
			unlisted = &suspect{bug: shown, example: e}
		}
		switch {
		case err != nil || one.bug != nil && shown == nil:
			return err
		case one.bug != nil && unlisted != nil: // A listed bug must not stand for one that is not.
			one.bug, one.example = unlisted.bug, unlisted.example
			return nil
		case one.bug != nil:
			one.example = e
			return nil
		case shown == nil || round == maxReductions:
			one.bug, err = g.newBug(e)
			one.example = e
			return err
		}
		start, allows = one.stripped, one.stripped.bringsNoOther(g.known)
	}
}

// takeOutWhatShows returns the bug without whose trigger a suspect's reduced case passes, or nil. It takes that trigger out
// of the suspect too.
func (g *sifting) takeOutWhatShows(one *suspect, e *example, rules []rule) (*bug, error) {
	for _, m := range e.matches(rules) {
		small := e.without(m)
		if small == nil {
			continue
		}
		large := one.stripped.without(match{m.rule, slices.Concat(m.lines, one.stripped.facts().Lines(m.pattern))})
		if err := g.runSome(small, large); err != nil {
			return nil, err
		}
		if small.cures(e.program) {
			if large != nil {
				one.learn(m.bug, large)
			}
			return m.bug, nil
		}
	}
	return nil, nil
}

// runSome runs those that are not nil.
func (g *sifting) runSome(programs ...*program) error {
	return g.run(slices.DeleteFunc(programs, func(p *program) bool { return p == nil })...)
}

// bringsNoOther returns a test that no rule fits a program at a line at which it does not fit p.
func (p *program) bringsNoOther(rules []rule) func(*program) bool {
	before := map[*record.Pattern][]int{}
	for _, m := range p.matches(rules) {
		before[m.pattern] = m.lines
	}
	return func(other *program) bool {
		return !slices.ContainsFunc(other.matches(rules), func(m match) bool {
			return slices.ContainsFunc(m.lines, func(line int) bool { return !slices.Contains(before[m.pattern], line) })
		})
	}
}
