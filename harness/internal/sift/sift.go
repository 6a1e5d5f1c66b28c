// Package sift turns failing cases of the back end into findings: one for each bug, with a reduced example.
package sift

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/difftest/difftest/harness/internal/batch"
	"github.com/difftest/difftest/harness/internal/triage"
	"github.com/difftest/difftest/harness/internal/trigger"
	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/prog/trial"
	"github.com/difftest/difftest/internal/record"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/syntax/ir"
	"github.com/difftest/difftest/oracle"
)

// Case is a program, and its outcome once it has been compiled, perhaps among neighbours.
type Case struct {
	Index  int
	Family string
	batch.Setting
	Text    string
	Outcome batch.Outcome
	// Function is the one that fails, if it is not the first. Launch is what the user has fixed.
	Function string
	Launch   trial.Launch
}

// Sifter groups the failures of one LLVM. It is safe for concurrent use.
type Sifter struct {
	tools   *llvm.Toolchain
	options triage.Options
	// rules are those of the records, in the order in which they are tried.
	rules []rule
	// stoppers are the patterns of recorded bugs that end a run of llc.
	stoppers []*record.Pattern

	mu    sync.Mutex
	shown map[string]int // by id, the lowest case that has been returned with its programs
}

// A bug is what a record describes. The record of one that is new lasts for one call of Group.
type bug struct {
	*record.Record
	// listed is set if the record makes its cases known, and isNew if there is none but this.
	listed, isNew bool
}

// A rule is one pattern of a bug.
type rule struct {
	*bug
	pattern *record.Pattern
}

// New returns the sifter for an LLVM.
func New(tools *llvm.Toolchain, options triage.Options) *Sifter {
	s := &Sifter{tools: tools, options: options, shown: map[string]int{}}
	for n, tier := range options.Records {
		var rules []rule
		for _, r := range tier {
			b := &bug{Record: r, listed: n == 0 && !r.Shipped}
			for i := range r.Patterns {
				if trigger.IsForPrograms(&r.Patterns[i]) {
					rules = append(rules, rule{b, &r.Patterns[i]})
				}
			}
		}
		slices.SortStableFunc(rules, func(a, b rule) int { return record.Narrower(a.pattern, b.pattern) })
		for _, r := range rules {
			if !slices.Contains(r.pattern.Verdicts, result.Miscompile) {
				s.stoppers = append(s.stoppers, r.pattern)
			}
		}
		s.rules = append(s.rules, rules...)
	}
	return s
}

// MayStopLLC reports whether a case that is yet to be compiled has the trigger of a recorded crash, hang or invalid code.
func (s *Sifter) MayStopLLC(c Case) bool {
	if len(s.stoppers) == 0 {
		return false
	}
	m, err := ir.ReadDraft([]byte(c.Text), c.Function)
	if err != nil {
		return false
	}
	facts := &trigger.Case{Module: m, Build: c.Build}
	return slices.ContainsFunc(s.stoppers, func(p *record.Pattern) bool { return len(facts.Lines(p)) > 0 })
}

// A sifting is one call of Group.
type sifting struct {
	*Sifter
	ctx   context.Context
	judge *oracle.ProgramJudge
	// inPlay are the sifter's rules, and then those of the new bugs that this call has come upon.
	inPlay []rule
}

// Group returns the findings among the failures. Ids and hits depend on these alone. A finding has no programs if an
// earlier case has shown it.
func (s *Sifter) Group(ctx context.Context, judge *oracle.ProgramJudge, failures []Case) ([]result.Finding, error) {
	g := &sifting{Sifter: s, ctx: ctx, judge: judge, inPlay: slices.Clip(s.rules)}
	var found []result.Finding
	var suspects []*suspect
	for _, c := range slices.SortedStableFunc(slices.Values(failures), func(a, b Case) int { return cmp.Compare(a.Index, b.Index) }) {
		if one := s.suspect(c); one != nil {
			suspects = append(suspects, one)
		} else {
			found = append(found, s.AsItCame(c))
		}
	}
	if err := g.settle(suspects); err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for _, one := range suspects {
		f, err := g.finding(one, seen)
		if err != nil {
			return nil, err
		}
		found = append(found, f)
	}
	return result.MergeFindings(found), nil
}

// Examine is Group for one failure of a user's. Its pass is found even if it is not reduced.
func (s *Sifter) Examine(ctx context.Context, judge *oracle.ProgramJudge, c Case) (result.Finding, error) {
	found, err := s.Group(ctx, judge, []Case{c})
	if err != nil {
		return result.Finding{}, err
	}
	f, p := found[0], programOf(c)
	if p == nil || f.Reduced {
		return f, nil
	}
	e, err := (&sifting{Sifter: s, ctx: ctx, judge: judge}).blame(p, f.Pass)
	if err == nil {
		err = e.showIn(&f)
	}
	return f, err
}

// settle finds the bug of each suspect. Whatever one has taught is tried on the rest, so a frequent bug is reduced once.
func (g *sifting) settle(suspects []*suspect) error {
	tried := 0
	for i, one := range suspects {
		if tried < len(g.inPlay) {
			// A case that is going to be reduced anyway is told more surely afterwards.
			rules := slices.DeleteFunc(slices.Clone(g.inPlay), func(r rule) bool {
				return g.options.Each && g.showsReduced(r.bug) && one.Outcome.Verdict != result.Timeout
			})
			if err := g.explain(suspects[i:], rules); err != nil {
				return err
			}
			tried = len(g.inPlay)
		}
		if one.bug == nil && (g.options.Reduce || len(g.rules) > 0) {
			if err := g.investigate(one); err != nil {
				return err
			}
		}
	}
	return nil
}

// showsReduced reports whether a bug's example is reduced. A known one was when it was listed.
func (s *Sifter) showsReduced(b *bug) bool {
	return s.options.Reduce && (!b.listed || s.options.Patient)
}

// isNews reports whether a case is the earliest yet to show an id, and notes it.
func (s *Sifter) isNews(id string, index int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if lowest, ok := s.shown[id]; ok && lowest < index {
		return false
	}
	s.shown[id] = index
	return true
}
