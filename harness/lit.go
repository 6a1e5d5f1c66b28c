package harness

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/difftest/difftest/harness/internal/lit"
	"github.com/difftest/difftest/harness/internal/subject"
	"github.com/difftest/difftest/harness/internal/triage"
	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/syntax"
	"github.com/difftest/difftest/oracle"
)

// Lit returns a test for LLVM's tree, of the functions that bad gets wrong, with CHECK lines from good. The oracle must
// find nothing wrong with good's output, and FileCheck must pass on it and fail on bad's.
//
// If good is nil, it is the test that goes in ahead of a fix: its CHECK lines are bad's, under a FIXME, or it is expected to fail.
func (c Check) Lit(ctx context.Context, good, bad *llvm.Toolchain) (string, error) {
	fileCheck, err := cmp.Or(good, bad).Sibling("FileCheck")
	if err != nil {
		return "", err
	}
	c.LLVM = []*llvm.Toolchain{bad}
	if plan, err := c.plan(); err != nil {
		return "", err
	} else if len(plan.units) > 0 {
		return c.litOfProgram(ctx, fileCheck, good, bad)
	}
	judge := oracle.NewThoroughJudge()
	failures, err := c.failures(ctx, judge, subject.LLVM(bad))
	if err != nil {
		return "", err
	}
	// A test has one RUN line.
	first := failures[0].Before
	failures = slices.DeleteFunc(failures, func(f triage.Case) bool {
		return f.Before.Pass != first.Pass || f.Before.Target != first.Target || f.Before.Features != first.Features
	})
	var funcs []*prog.Func
	for _, f := range failures {
		funcs = append(funcs, f.Before)
	}
	funcs = lit.Plain(funcs)
	if good == nil {
		return litAheadOfFix(ctx, fileCheck, bad, funcs, failures[0])
	}
	respelled, err := c.rightUnder(ctx, judge, subject.LLVM(good), funcs)
	if err != nil {
		return "", err
	}
	right, err := good.RunText(ctx, first.Setting, syntax.Print(respelled, good.Release()))
	if err != nil {
		return "", err
	}
	wrong, err := bad.RunText(ctx, first.Setting, syntax.Print(funcs, bad.Release()))
	if err != nil {
		return "", err
	}
	note := noteOnGuard(failures[0].Outcome.Verdict, bad)
	test, err := lit.Test(respelled, good.Release(), string(right.Stdout), note)
	if err != nil {
		return "", err
	}
	test = good.Spell(test)
	return test, tellsApart(ctx, fileCheck, test, good, bad, right.Stdout, wrong.Stdout)
}

// litAheadOfFix is Lit for single folds without a good build. failure is that of the first function.
func litAheadOfFix(ctx context.Context, fileCheck string, bad *llvm.Toolchain, funcs []*prog.Func, failure triage.Case) (string, error) {
	funcs, release := funcs[:1], bad.Release()
	if v := failure.Outcome.Verdict; v.Fails(false) && v != result.Miscompile {
		return bad.Spell(fmt.Sprintf("%s\n\n%s\n\n%s", syntax.RunLine(funcs[0], release), lit.Comment(funcs[0].Lang, noteOnStop(v, bad)), syntax.Print(funcs, release))), nil
	}
	wrong, err := bad.RunText(ctx, funcs[0].Setting, syntax.Print(funcs, release))
	if err != nil {
		return "", err
	}
	_, evidence := oracle.NewThoroughJudge().Explain(failure.Before, failure.Output.After)
	test, err := lit.Test(funcs, release, string(wrong.Stdout), noteOnWrongChecks(evidence, bad))
	if err != nil {
		return "", err
	}
	test = bad.Spell(test)
	return test, tellsApart(ctx, fileCheck, test, nil, bad, wrong.Stdout, nil)
}

func noteOnGuard(v result.Verdict, bad *llvm.Toolchain) string {
	return fmt.Sprintf("This guards against a bug in LLVM %s (verdict: %s).", bad.Version, v)
}

func noteOnStop(v result.Verdict, bad *llvm.Toolchain) string {
	// lit would wait for a hang.
	directive := map[bool]string{false: "XFAIL: *", true: "UNSUPPORTED: true"}[v == result.Timeout]
	return fmt.Sprintf("%s\nFIXME: LLVM %s fails on this (verdict: %s).", directive, bad.Version, v)
}

var oddInANote = regexp.MustCompile(`[^\w%@ ,.=+()\[\]-]|END\.`)

func noteOnWrongChecks(e result.Evidence, bad *llvm.Toolchain) string {
	note := fmt.Sprintf("FIXME: The checks show a miscompile of LLVM %s. Update them with the fix.", bad.Version)
	var inputs []string
	for _, input := range e.Inputs {
		inputs = append(inputs, input.Name+"="+input.Value)
	}
	what := cmp.Or(e.Reason, e.Observation)
	if e.Want != "" {
		what = fmt.Sprintf("%s should be %s, and is %s", e.Observation, e.Want, e.Got)
	}
	if len(inputs) > 0 {
		what = "With " + strings.Join(inputs, " ") + ", " + what
	}
	return note + "\n" + oddInANote.ReplaceAllString(what, "_") + "."
}

// tellsApart returns an error unless FileCheck passes on the output that the checks were made of, and, if there is a
// good build, fails on the bad one's.
func tellsApart(ctx context.Context, fileCheck, test string, good, bad *llvm.Toolchain, shown, wrong []byte) error {
	mistaken := cmp.Or(good, bad)
	ok, err := lit.Passes(ctx, fileCheck, test, shown)
	if ok && good != nil {
		ok, err = lit.Passes(ctx, fileCheck, test, wrong)
		ok, mistaken = !ok, bad
	}
	if err == nil && !ok {
		err = fmt.Errorf("the test does not tell the builds apart: FileCheck is wrong about the output of LLVM %s", mistaken.Version)
	}
	return err
}

// failures returns the functions of the files that fail under the subject. There is at least one.
func (c Check) failures(ctx context.Context, judge *oracle.Judge, s subject.Subject) ([]triage.Case, error) {
	items, err := c.loadFolds(ctx, s)
	if err != nil {
		return nil, err
	}
	var funcs []*prog.Func
	nothing := &NothingFailsError{Subject: s.Name()}
	for _, it := range items {
		if it.Problem == "" {
			funcs = append(funcs, it.Func)
		} else if nothing.Unjudged == "" {
			nothing.Unjudged = it.Where() + ": " + it.Problem
		}
	}
	outputs, err := s.Rewrite(ctx, funcs)
	if err != nil {
		return nil, err
	}
	var failures []triage.Case
	for i, f := range funcs {
		if outcome := subject.Judge(judge, f, outputs[i]); outcome.Verdict.Fails(c.Strict) {
			failures = append(failures, triage.Case{Before: f, Output: outputs[i], Outcome: outcome})
		}
	}
	if len(failures) == 0 {
		return nil, nothing
	}
	return failures, nil
}

// rightUnder returns the functions as the subject spells them, or says why its output cannot be trusted.
func (c Check) rightUnder(ctx context.Context, judge *oracle.Judge, s subject.Subject, funcs []*prog.Func) ([]*prog.Func, error) {
	respelled := make([]*prog.Func, len(funcs))
	for i, f := range funcs {
		var err error
		if respelled[i], err = admit(f, s.Release()); err != nil {
			return nil, fmt.Errorf("%s cannot be given %s: %w", s.Name(), f.Name, err)
		}
	}
	outputs, err := s.Rewrite(ctx, respelled)
	if err != nil {
		return nil, err
	}
	for i, f := range respelled {
		if verdict := subject.Judge(judge, f, outputs[i]).Verdict; verdict.Fails(c.Strict) || !verdict.Judged() {
			return nil, fmt.Errorf("the good build, %s, cannot give the CHECK lines: its verdict on %s is %s", s.Name(), f.Name, verdict)
		}
	}
	return respelled, nil
}
