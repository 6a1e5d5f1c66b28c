package harness

import (
	"context"
	"errors"
	"slices"

	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/prog/trial"
	"github.com/difftest/difftest/internal/result"
)

// Replay sets a finding's BySubject: the verdict on its program under each of the check's LLVMs, beside those that it has.
func (c Check) Replay(ctx context.Context, f *result.Finding) error {
	if f.BySubject == nil {
		f.BySubject = map[string]result.Verdict{}
	}
	f.BySubject[f.Subject] = f.Verdict
	again := Check{Config: Config{LLVM: c.LLVM, Workers: c.Workers, Strict: c.Strict}, verdictsOnly: true}
	again.Files = []File{{Name: f.CaseFile(), Data: []byte(f.Before)}}
	// A reduced program keeps the user's launch only if it needs it.
	for _, again.Launch = range []trial.Launch{{}, c.Launch} {
		report, err := again.Run(ctx)
		if err != nil {
			return err
		}
		if report.Stopped != "" {
			return errors.New(report.Stopped)
		}
		repeated := true
		for _, s := range report.Subjects {
			if verdict := worstOf(s.Functions); s.Name == f.Subject {
				repeated = verdict == f.Verdict
			} else {
				f.BySubject[s.Name] = verdict
			}
		}
		if repeated {
			break
		}
	}
	return nil
}

// worstOf returns the first verdict that fails, or else the last.
func worstOf(functions []result.Function) result.Verdict {
	worst := result.Unsupported
	for _, f := range functions {
		if worst = f.Verdict; worst.Fails(false) {
			break
		}
	}
	return worst
}

// replayPrograms fills in the table by release for the findings on whole programs, once it is clear which show their bugs.
func (s *runState) replayPrograms(ctx context.Context, launch trial.Launch) error {
	if len(s.LLVM) < 2 {
		return nil
	}
	c := Check{Config: *s.Config, Launch: launch}
	c.LLVM = slices.DeleteFunc(slices.Clone(c.LLVM), func(t *llvm.Toolchain) bool { return t.LLC == "" || t.Opt == "" })
	replayed := map[string]*result.Finding{}
	for _, f := range s.examples {
		if f.BuildArgs == nil || f.Before == "" || f.Baseline != "" || !f.Verdict.Fails(s.Strict) || f.Verdict == result.Timeout || len(c.LLVM) == 0 {
			continue
		}
		if twin := replayed[f.Before]; twin != nil {
			f.BySubject = twin.BySubject
		} else if err := c.Replay(ctx, f); err != nil {
			return err
		}
		replayed[f.Before] = f
	}
	return nil
}

// BugReport returns the reduced finding of the newest LLVM that fails on the file, replayed under all of them. match
// and others are as for Shrink.
func (c Check) BugReport(ctx context.Context, match string) (f *result.Finding, others []string, err error) {
	newestFirst := slices.Clone(c.LLVM)
	slices.SortStableFunc(newestFirst, func(a, b *llvm.Toolchain) int { return b.Major - a.Major })
	var nothing *NothingFailsError
	for _, tools := range newestFirst {
		one := c
		one.LLVM = []*llvm.Toolchain{tools}
		f, others, err = one.Shrink(ctx, match)
		more, passes := errors.AsType[*NothingFailsError](err)
		switch {
		case err == nil:
			return f, others, c.Replay(ctx, f)
		case !passes:
			return nil, nil, err
		case nothing == nil:
			nothing = more
		default:
			nothing.Subject += " or " + more.Subject
		}
	}
	if nothing == nil {
		return nil, nil, errors.New("a bug report is about an LLVM: name one, such as -llvm 22, or -llvm all")
	}
	return nil, nil, nothing
}
