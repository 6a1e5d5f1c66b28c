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
	Case
	original *program
	// stripped is the case less the triggers that were taken out. It still fails.
	stripped *program
	spent    map[*record.Pattern]bool
	// blamed is stripped with its guilty pass, once that has been looked for.
	blamed *example

	// bug explains the case, which stopped failing when its trigger was taken out of stripped.
	bug *bug
	// pass is the one that its pattern names.
	pass string
	// unlisted is the first rule that changed how it fails and does not make it known, and unlistedIn the case as it was then.
	// A listed bug must not stand for that one.
	unlisted   rule
	unlistedIn *program
	// example is set if the case has been reduced to that bug.
	example *example
}

// suspect returns nil for a failure that is shown as it came.
func (s *Sifter) suspect(c Case) *suspect {
	if !s.options.Reduce && len(s.rules) == 0 || !c.Outcome.Verdict.Fails(s.options.Strict && s.options.Patient) {
		return nil
	}
	p := programOf(c)
	if p == nil {
		return nil
	}
	return &suspect{Case: c, original: p, stripped: p, spent: map[*record.Pattern]bool{}}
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
			if err := g.weigh(one, taken[i], programs[i]); err != nil {
				return err
			}
		}
		suspects = tried
	}
}

// rulesOut reports whether a rule has been tried on the suspect, or names a pass that is known to be innocent. A trigger that
// goes with its sources could take another miscompile along, so that is tried only on what a reduced case shows.
func (one *suspect) rulesOut(r rule) bool {
	return one.spent[r.pattern] || one.blamed != nil && !one.blamed.mayBeOf(r) ||
		trigger.TakesSources(r.pattern) && one.stripped.outcome.Verdict == result.Miscompile
}

// weigh takes in what became of a suspect without the first match's trigger. If that has changed how it fails, the match's bug,
// under that trigger, must name the guilty pass: an edit upsets many a bug that it has nothing to do with.
func (g *sifting) weigh(one *suspect, matches []match, without *program) (err error) {
	first := matches[0]
	if without.failsLike(one.stripped) || g.trusts(first.pattern, one.stripped) {
		one.learn(first.rule, without)
		return nil
	}
	if !without.cures(one.stripped) && !without.mayStandFor(one.stripped) {
		return nil
	}
	if one.blamed == nil {
		if one.blamed, err = g.blame(one.stripped, passesOfFirst(matches)...); err != nil {
			return err
		}
	}
	if at := slices.IndexFunc(matches, func(m match) bool {
		return m.bug == first.bug && m.pattern.Trigger == first.pattern.Trigger && one.blamed.mayBeOf(m.rule)
	}); at >= 0 {
		one.learn(matches[at].rule, without)
	}
	return nil
}

// trusts reports whether a pattern's pass need not be checked. Most of a campaign's miscompiles are the selector's, and that is
// taken on trust if the pattern has seen its work in the code.
func (g *sifting) trusts(pattern *record.Pattern, p *program) bool {
	if p.outcome.Verdict != result.Miscompile {
		return pattern.Pass == blame.Unknown
	}
	return !g.options.Each && (pattern.Pass == "amdgpu-isel" || pattern.Pass == blame.GlobalISel) && trigger.SpeaksOfCode(pattern)
}

// mayBeOf reports whether the example's pass can be a rule's. llc does not always say where it has stopped, and then its
// message has to do.
func (e *example) mayBeOf(r rule) bool {
	return record.PassName(e.pass) == r.pattern.Pass || e.outcome.Verdict != result.Miscompile && (e.pass == blame.Unknown || r.pattern.Pass == blame.Unknown)
}

// learn notes what became of the suspect without a rule's trigger.
func (one *suspect) learn(r rule, without *program) {
	cured := without.cures(one.stripped)
	if !cured && !without.mayStandFor(one.stripped) {
		return
	}
	if !r.listed && one.unlistedIn == nil && !without.failsLike(one.stripped) {
		one.unlisted, one.unlistedIn = r, one.stripped
	}
	if !cured {
		one.stripped, one.blamed = without, nil
		return
	}
	if one.unlistedIn != nil {
		r, one.stripped = one.unlisted, one.unlistedIn
	}
	one.bug, one.pass = r.bug, r.pattern.Pass
}

// investigate reduces and blames a suspect. If that ends at a known bug, it has yet to be shown that the case as it came has
// no other: the reducer may have left a new bug for the known one.
func (g *sifting) investigate(one *suspect) error {
	var unlisted *suspect
	var earlier *example
	start, allows := one.original, func(*program) bool { return true }
	for round := 1; ; round++ {
		e, err := g.reduce(start, allows)
		if err != nil || e == nil && earlier == nil {
			return err
		}
		if e == nil { // What is left fails only on the inputs of the whole.
			return g.bookAsNew(one, earlier)
		}
		rules := slices.DeleteFunc(slices.Clone(g.inPlay), func(r rule) bool { return !e.mayBeOf(r) })
		before := one.stripped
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
			one.bug, one.example, one.pass = unlisted.bug, unlisted.example, unlisted.example.pass
			return nil
		case one.bug != nil:
			one.example = e
			return nil
		case shown == nil || round == maxReductions || round > 1 && one.stripped == before:
			return g.bookAsNew(one, e)
		}
		start, allows, earlier = one.stripped, one.stripped.bringsNoOther(g.inPlay), e
	}
}

func (g *sifting) bookAsNew(one *suspect, e *example) (err error) {
	one.bug, err = g.newBug(e)
	one.example = e
	return err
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
				one.learn(m.rule, large)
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
