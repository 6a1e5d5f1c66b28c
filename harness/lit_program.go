package harness

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/difftest/difftest/harness/internal/lit"
	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/record"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/syntax"
)

// litOfProgram is Lit for the first whole program that fails.
func (c Check) litOfProgram(ctx context.Context, fileCheck string, good, bad *llvm.Toolchain) (string, error) {
	c.Reduce, c.Records = false, record.Book{}
	f, _, err := c.firstFailure(ctx, "")
	if err != nil {
		return "", err
	}
	source, err := syntax.ReadSource(f.CaseFile(), []byte(f.Before))
	if err != nil {
		return "", err
	}
	builds := slices.Concat(source.Builds, source.Pipelines)
	if len(builds) == 0 || f.BuildArgs == nil {
		return "", errors.New("the file fails as a single fold, and is a whole program too: choose with -pass or -codegen")
	}
	b := builds[0]
	_, text, _ := strings.Cut(f.Before, "\n")
	command := b.Command("opt", "llc")
	if good == nil && f.Verdict != result.Miscompile {
		return lit.ProgramTest(text, command, "", noteOnStop(f.Verdict, bad))
	}
	wrong, err := bad.Print(ctx, b, []byte(text))
	if err != nil {
		return "", err
	}
	shown, note := wrong, noteOnWrongChecks(f.Evidence, bad)
	if good != nil {
		c.LLVM, f.BySubject = []*llvm.Toolchain{good, bad}, nil
		if err := c.Replay(ctx, f); err != nil {
			return "", err
		}
		name := c.builds()[0].Name()
		if verdict := f.BySubject[name]; verdict.Fails(c.Strict) || !verdict.Judged() {
			return "", fmt.Errorf("the good build, %s, cannot give the CHECK lines: its verdict on %s is %s", name, f.Function, verdict)
		}
		if shown, err = good.Print(ctx, b, []byte(text)); err != nil {
			return "", err
		}
		note = noteOnGuard(f.Verdict, bad)
	}
	test, err := lit.ProgramTest(text, command, string(shown.Output), note)
	if err != nil {
		return "", err
	}
	return test, tellsApart(ctx, fileCheck, test, good, bad, shown.Output, wrong.Output)
}
