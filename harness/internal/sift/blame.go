package sift

import (
	"github.com/difftest/difftest/harness/internal/blame"
	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/prog/trial"
	"github.com/difftest/difftest/internal/result"
)

// blame finds the guilty pass of a program that fails by itself. It is quicker if that is among the likely ones.
func (g *sifting) blame(p *program, likely ...string) (e *example, err error) {
	e = &example{program: p, pass: blame.Unknown}
	switch named := p.passInMessage(); {
	case p.outcome.Verdict == result.Timeout || !p.outcome.Verdict.Fails(false):
		return e, nil
	case p.Build.Codegen == "":
	case named != "":
		e.pass, err = g.tools.PassName(g.ctx, named)
		return e, err
	case p.outcome.Verdict == result.Miscompile:
		m, err := p.Build.ReadModule("case", []byte(p.Text))
		if err != nil {
			return e, err
		}
		t := trial.Trial{Func: m.Entries()[0], Target: p.Target, Release: g.tools.Release(), Unoptimised: p.IsUnoptimised(), Launch: p.Launch}
		guilt, err := blame.Find(g.ctx, blame.Case{
			Tools: g.tools, Judge: g.judge, Build: p.Build, Text: []byte(p.Text), Trial: t, Ruling: p.outcome.Ruling, Likely: likely,
		})
		if err != nil || guilt.Pass != blame.Unknown {
			return &example{p, guilt.Pass, guilt}, err
		}
	}
	e.pass, err = g.bisect(p)
	return e, err
}

// passInMessage returns how llc has described the pass in which it stopped, or "".
func (p *program) passInMessage() string {
	if p.outcome.Verdict == result.Invalid {
		return llvm.RefusedPass(p.outcome.Message)
	}
	return llvm.CrashedPass(p.outcome.Message)
}

// passesOfFirst returns the passes that the first match, and the others of its bug, name.
func passesOfFirst(matches []match) (passes []string) {
	for _, m := range matches {
		if m.bug == matches[0].bug {
			passes = append(passes, m.pattern.Pass)
		}
	}
	return passes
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
