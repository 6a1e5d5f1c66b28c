package sift

import (
	"regexp"

	"github.com/difftest/difftest/harness/internal/blame"
	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/prog/trial"
	"github.com/difftest/difftest/internal/result"
)

// runningPass finds the innermost pass in a stack dump of llc.
var runningPass = regexp.MustCompile(`(?s).*Running pass '([^']+)' on function`)

// verifiedAfter finds the pass whose output the machine verifier refuses.
var verifiedAfter = regexp.MustCompile(`(?m)^# After (.+)$`)

// blame finds the guilty pass of a program that fails by itself. It is quicker if that is the suspect.
func (g *sifting) blame(p *program, suspect string) (e *example, err error) {
	e = &example{program: p, pass: blame.Unknown}
	switch v, match := p.outcome.Verdict, runningPass.FindStringSubmatch(p.outcome.Message); {
	case v == result.Timeout || !v.Fails(false):
		return e, nil
	case p.Build.Codegen == "":
	case v == result.Crash && match != nil:
		e.pass, err = g.tools.PassName(g.ctx, match[1])
		return e, err
	case v == result.Invalid && verifiedAfter.MatchString(p.outcome.Message):
		e.pass, err = g.tools.PassName(g.ctx, verifiedAfter.FindStringSubmatch(p.outcome.Message)[1])
		return e, err
	case v == result.Miscompile:
		m, err := p.Build.ReadModule("case", []byte(p.Text))
		if err != nil {
			return e, err
		}
		t := trial.Trial{Func: m.Entries()[0], Target: p.Target, Release: g.tools.Release(), Unoptimised: p.IsUnoptimised(), Launch: p.Launch}
		guilt, err := blame.Find(g.ctx, blame.Case{
			Tools: g.tools, Judge: g.judge, Build: p.Build, Text: []byte(p.Text), Trial: t, Ruling: p.outcome.Ruling, Suspect: suspect,
		})
		if err != nil || guilt.Pass != blame.Unknown {
			return &example{p, guilt.Pass, guilt}, err
		}
	}
	e.pass, err = g.bisect(p)
	return e, err
}

// suspectAmong returns the pass of the first rule that fits, or "".
func (p *program) suspectAmong(rules []rule) string {
	if matches := p.matches(rules); len(matches) > 0 {
		return matches[0].pattern.Pass
	}
	return ""
}

// bisect names the first optional pass with which the program fails.
func (g *sifting) bisect(p *program) (string, error) {
	again := p.thorough(p.Launch)
	again.Inputs = p.outcome.Tried
	return blame.Bisect(g.ctx, g.tools, p.Build, []byte(p.Text), func(built llvm.Built) (_ blame.Answer, err error) {
		switch again.outcome, err = g.runner(p.Setting).Read(g.ctx, p.Setting, again.Case, built); {
		case again.outcome.Verdict == p.outcome.Verdict:
			return blame.Wrong, err
		case again.cures(p):
			return blame.Right, err
		}
		return blame.NoAnswer, err
	})
}

// showIn gives a finding the example's pass, and what that pass did.
func (e *example) showIn(f *result.Finding) error {
	if f.Pass = e.pass; e.guilt == nil {
		return nil
	}
	return e.guilt.Explain(f)
}
