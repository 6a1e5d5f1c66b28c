package sift

import (
	"cmp"
	"slices"
	"strings"

	"github.com/difftest/difftest/harness/internal/batch"
	"github.com/difftest/difftest/harness/internal/trigger"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/draft"
	"github.com/difftest/difftest/internal/prog/trial"
	"github.com/difftest/difftest/internal/record"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/syntax/ir"
)

// A program is a case in some state of editing, and what became of it.
type program struct {
	batch.Setting
	batch.Case
	module  *draft.Module
	outcome batch.Outcome
	// mayHang is set if the failure that it comes from is a hang. Any other edit that hangs llc is just no use.
	mayHang bool
}

// programOf returns nil for a case that cannot be edited.
func programOf(c Case) *program {
	m, err := ir.ReadDraft([]byte(c.Text), c.Function)
	if err != nil {
		return nil
	}
	return &program{Setting: c.Setting, Case: batch.Case{Text: m.Text(), Launch: c.Launch}, module: m, outcome: c.Outcome, mayHang: c.Outcome.Verdict == result.Timeout}
}

// edited returns the program with another module, yet to be run. If that means the same, it gets the same inputs.
func (p *program) edited(m *draft.Module, same bool) *program {
	next := &program{Setting: p.Setting, module: m, mayHang: p.mayHang, Case: batch.Case{Text: m.Text(), Launch: p.Launch, Work: workAfter(p.outcome.Work)}}
	if same {
		next.Meaning, next.Work, next.Inputs = cmp.Or(p.Meaning, p.Text), 0, 2*p.outcome.Tried+8
	}
	return next
}

// workAfter returns the work that a program gets if one like it took so much to fail. Inputs are no measure, since an edit
// may leave a loop without an end.
func workAfter(work int) int { return 2*work + 2000 }

// thorough returns the program as a user's check would try it.
func (p *program) thorough(launch trial.Launch) *program {
	return &program{Setting: p.Setting, module: p.module, mayHang: p.mayHang, Case: batch.Case{Text: p.Text, Launch: launch}}
}

// reasonOf says how a case fails, beyond its verdict.
func reasonOf(o batch.Outcome) string {
	if o.Verdict == result.Miscompile {
		return o.Fault
	}
	return cmp.Or(strings.Join(o.Licences, ", "), o.Reason)
}

func (p *program) failsLike(other *program) bool {
	return p.outcome.Verdict == other.outcome.Verdict && reasonOf(p.outcome) == reasonOf(other.outcome)
}

// cures reports whether p, which was made of a failing program, is rid of its failure. Code has to be seen to be right, or
// at least to run without the fault that it had. A tool that refuses p may not have come as far as it did before.
func (p *program) cures(failing *program) bool {
	v := p.outcome.Verdict
	runs := p.outcome.Reason == result.NothingKnown && !slices.Contains([]string{result.WrongValue, result.StaleLoad}, reasonOf(failing.outcome))
	return !v.Fails(false) && (v.Judged() || runs || failing.outcome.Verdict != result.Miscompile && !p.outcome.Refused)
}

// mayStandFor reports whether p, which was made of a failing program, still shows what is wrong with that. Any other failure may be
// the doing of the edit.
func (p *program) mayStandFor(failing *program) bool {
	return p.outcome.Verdict == failing.outcome.Verdict || p.outcome.Verdict == result.Miscompile
}

func (p *program) facts() *trigger.Case {
	return &trigger.Case{Module: p.module, Build: p.Build, Code: trigger.CodeOf(p.outcome.Mnemonics, p.outcome.Listing)}
}

// A match is a rule, and the lines at which it fits a program.
type match struct {
	rule
	lines []int
}

// matches returns the rules that fit a program, whatever pass they name.
func (p *program) matches(rules []rule) (found []match) {
	facts := p.facts()
	for _, r := range rules {
		if p.shows(r.pattern) {
			if lines := facts.Lines(r.pattern); len(lines) > 0 {
				found = append(found, match{r, lines})
			}
		}
	}
	return found
}

// shows reports whether the program fails as a pattern says. A wrong value may also be an address, or a loop's bound.
func (p *program) shows(pattern *record.Pattern) bool {
	symptom := record.Symptom{Pass: pattern.Pass, Verdict: p.outcome.Verdict, Reason: reasonOf(p.outcome)}
	if pattern.Message == result.WrongValue && (symptom.Reason == result.StrayAccess || symptom.Reason == result.Endless) {
		symptom.Reason = result.WrongValue
	}
	return pattern.Shows(symptom)
}

// without returns the program less a match's trigger, yet to be run, or nil.
func (p *program) without(m match) *program {
	edited, same := p.facts().Without(m.pattern.Trigger, m.lines)
	if edited == nil {
		return nil
	}
	return p.edited(edited, same)
}

// keepsTarget reports whether the entry's own features still come to the target that its code is run on.
func (p *program) keepsTarget() bool {
	return prog.DefaultTarget(p.Target.CPU).With(p.module.Entry().Attribute("target-features")+","+p.Build.Features) == p.Target
}

func (g *sifting) runner(s batch.Setting) batch.Runner {
	return batch.Runner{Tools: g.tools, Judge: g.judge, MayFallBack: s.LetsFallBack()}
}

// run gives each program its outcome. Those of one setting share a run of the tools.
func (g *sifting) run(programs ...*program) error {
	for programs = slices.Clone(programs); len(programs) > 0; {
		setting := programs[0].Setting
		var alike []*program
		var cases []batch.Case
		programs = slices.DeleteFunc(programs, func(p *program) bool {
			same := p.Equal(setting)
			if same {
				alike, cases = append(alike, p), append(cases, p.Case)
			}
			return same
		})
		runner := g.runner(setting)
		runner.Impatient = !slices.ContainsFunc(alike, func(p *program) bool { return p.mayHang })
		outcomes, err := runner.Run(g.ctx, setting, cases)
		if err != nil {
			return err
		}
		for i, p := range alike {
			p.outcome = outcomes[i]
		}
	}
	return nil
}
