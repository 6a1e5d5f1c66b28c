package harness

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/difftest/difftest/harness/internal/lit"
	"github.com/difftest/difftest/harness/internal/subject"
	"github.com/difftest/difftest/harness/internal/triage"
	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax"
	"github.com/difftest/difftest/oracle"
)

// Lit returns a test for LLVM's tree, of the functions that bad gets wrong, with CHECK lines from good. The oracle must
// find nothing wrong with good's output, and FileCheck must pass on it and fail on bad's.
func (c Check) Lit(ctx context.Context, good, bad *llvm.Toolchain) (string, error) {
	fileCheck, err := good.Sibling("FileCheck")
	if err != nil {
		return "", err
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
	note := fmt.Sprintf("This guards against a bug in LLVM %s (verdict: %s).", bad.Version, failures[0].Outcome.Verdict)
	test, err := lit.Test(respelled, good.Release(), string(right.Stdout), note)
	if err != nil {
		return "", err
	}
	test = good.Spell(test)
	for _, run := range []struct {
		tools  *llvm.Toolchain
		output []byte
	}{{good, right.Stdout}, {bad, wrong.Stdout}} {
		passes, err := lit.Passes(ctx, fileCheck, test, run.output)
		if err != nil {
			return "", err
		}
		if passes != (run.tools == good) {
			return "", fmt.Errorf("the test does not tell the builds apart: FileCheck is wrong about the output of LLVM %s", run.tools.Version)
		}
	}
	return test, nil
}

// failures returns the functions of the files that fail under the subject. There is at least one.
func (c Check) failures(ctx context.Context, judge *oracle.Judge, s subject.Subject) ([]triage.Case, error) {
	items, err := c.load(ctx, s, &plan{folds: c.Files})
	if err != nil {
		return nil, err
	}
	var funcs []*prog.Func
	nothing := &NothingFailsError{Subject: s.Name(), Unjudged: strings.Join(c.passedOver(), "; ")}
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
			failures = append(failures, triage.Case{Before: f, Outcome: outcome})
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
