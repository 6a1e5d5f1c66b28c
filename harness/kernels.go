package harness

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/difftest/difftest/gen"
	"github.com/difftest/difftest/harness/internal/batch"
	"github.com/difftest/difftest/harness/internal/sift"
	"github.com/difftest/difftest/harness/internal/subject"
	"github.com/difftest/difftest/harness/internal/triage"
	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/syntax"
	"github.com/difftest/difftest/oracle"
)

// workFor returns how many instructions a wave runs for a case; each serves up to 64 inputs. One that is compiled alone
// is a user's, and has cost far more than that already.
func workFor(text string) int {
	if batch.CanJoin(text) {
		return 1600
	}
	return 24000
}

// kernelWorker runs a campaign's cases for the back end.
type kernelWorker struct {
	*runState
	campaign   *Campaign
	generators map[int]*gen.Kernels // by release
	judge      oracle.ProgramJudge
	inHand     []string // for the report of a panic
}

// compilerOf returns the subject's tools if it has an llc, and else nil.
func compilerOf(s subject.Subject) *llvm.Toolchain {
	if build, ok := s.(*subject.Build); ok && build.Tools.LLC != "" {
		return build.Tools
	}
	return nil
}

// kernels returns the generator of the campaign's cases for the back end of a release.
func (c *Campaign) kernels(release int) (*gen.Kernels, error) {
	return gen.NewKernels(gen.Options{Seed: c.Seed, Release: release, Only: c.Only, CPUs: c.CPUs, Codegen: c.Codegen, Modules: c.Modules})
}

// KernelFile returns one module with the first n cases for the back end that are compiled as the first is.
func (c *Campaign) KernelFile(release, n int) ([]byte, error) {
	g, err := c.kernels(release)
	if err != nil {
		return nil, err
	}
	setting, texts := settingOf(g.Case(uint64(c.First))), map[int]string{}
	for index := c.First; len(texts) < n; index++ {
		switch k := g.Case(uint64(index)); {
		case !settingOf(k).Equal(setting):
			index += gen.KernelRunLength - 1 - index%gen.KernelRunLength
		case n > 1 && !batch.CanJoin(k.Text):
			return nil, fmt.Errorf("case %d cannot share a file with others; print one at a time with -case", index)
		default:
			texts[index] = k.Text
		}
	}
	return []byte(syntax.WithRunLine(setting.Build.Command("opt", "llc"), batch.Join(texts))), nil
}

func settingOf(k gen.Kernel) batch.Setting {
	build := syntax.Build{Codegen: k.Codegen, CPU: k.CPU.String(), Features: k.Features}
	if k.Verified {
		build.Flags = []string{"-verify-machineinstrs"}
	}
	return batch.Setting{Build: build, Target: prog.DefaultTarget(k.CPU).With(k.Features)}
}

func (w *kernelWorker) runner(tools *llvm.Toolchain) batch.Runner {
	return batch.Runner{Tools: tools, Judge: &w.judge, MayFallBack: true, InHand: func(text string) { w.inHand = append(w.inHand[:0], text) }}
}

// run has every LLVM compile a run of cases, and commits it.
func (w *kernelWorker) run(ctx context.Context, run span) error {
	where := fmt.Sprintf("back-end cases %d to %d of seed %d", run.first, run.end-1, w.campaign.Seed)
	return guard(where, func() []byte { return batch.Join(maps.Collect(slices.All(w.inHand))) }, func() error {
		tallies := make([]result.Subject, len(w.subjects))
		var found []triage.Finding
		for i, sub := range w.subjects {
			if compilerOf(sub) == nil {
				continue
			}
			cases, err := w.compile(ctx, i, run)
			if err != nil {
				return err
			}
			tallies[i] = tallyKernels(cases)
			more, err := w.sift(ctx, i, slices.DeleteFunc(cases, func(c sift.Case) bool { return !needsTriage(c.Outcome.Verdict) }))
			if err != nil {
				return err
			}
			found = append(found, more...)
		}
		w.advance(run.end - run.first)
		w.commit(run.end-run.first, tallies, found)
		return nil
	})
}

// compile returns each case of a run with its outcome under subject i.
func (w *kernelWorker) compile(ctx context.Context, i int, run span) (cases []sift.Case, err error) {
	sub := w.subjects[i]
	g := w.generators[sub.Release()]
	if g == nil {
		if g, err = w.campaign.kernels(sub.Release()); err != nil {
			return nil, err
		}
		w.generators[sub.Release()] = g
	}
	for index := run.first; index < run.end; index++ {
		k := g.Case(uint64(index))
		cases = append(cases, sift.Case{Index: index, Family: k.Family, Setting: settingOf(k), Text: k.Text})
	}
	for rest := cases; len(rest) > 0 && err == nil; {
		alike := 1
		for alike < len(rest) && rest[alike].Equal(rest[0].Setting) {
			alike++
		}
		err, rest = compileAlike(ctx, w.runner(compilerOf(sub)), w.sifters[i], rest[:alike], w.Strict), rest[alike:]
	}
	return cases, err
}

// compileAlike fills in the outcomes of cases that have one setting.
func compileAlike(ctx context.Context, runner batch.Runner, sifter *sift.Sifter, cases []sift.Case, strict bool) error {
	texts := make([]batch.Case, len(cases))
	for n, c := range cases {
		texts[n] = batch.Case{Text: c.Text, Work: workFor(c.Text), Risky: sifter.MayStopLLC(c)}
	}
	outcomes, err := runner.Run(ctx, cases[0].Setting, texts)
	if err != nil {
		return err
	}
	for n, o := range outcomes {
		c := &cases[n]
		if c.Outcome = o; !o.FellBack {
			continue
		}
		// What GlobalISel declines is SelectionDAG's work, and counts as that, unless it fails only where both are at work.
		both := c.Setting
		if c.Setting = c.WithOtherSelector(); o.Verdict.Fails(strict) {
			again, err := runner.Run(ctx, c.Setting, texts[n:n+1])
			if err != nil {
				return err
			}
			if again[0].Verdict.Fails(strict) {
				c.Outcome = again[0]
			} else {
				c.Setting = both.FallingBack()
			}
		}
	}
	return nil
}

func tallyKernels(cases []sift.Case) result.Subject {
	s := result.Subject{Mnemonics: map[string]int{}}
	var families, levels namedCounts
	for _, c := range cases {
		verdict := c.Outcome.Verdict
		s.Counts[verdict]++
		families.of(c.Family)[verdict]++
		levels.of(c.Build.Codegen)[verdict]++
		if !verdict.Judged() {
			s.AddReason(verdict, batch.GeneralReason(c.Outcome.Reason), 1)
		}
		for _, name := range c.Outcome.Mnemonics {
			s.Mnemonics[name]++
		}
	}
	s.Families, s.Passes = families.byName(), levels.byName()
	return s
}

// sift turns the failures of subject i into findings, and publishes them.
func (w *kernelWorker) sift(ctx context.Context, i int, failures []sift.Case) ([]triage.Finding, error) {
	failures, inherited, err := w.againstBaseline(ctx, i, failures)
	if err != nil {
		return nil, err
	}
	w.inHand = w.inHand[:0]
	for _, c := range failures {
		w.inHand = append(w.inHand, c.Text)
	}
	findings, err := w.sifters[i].Group(ctx, &w.judge, failures)
	if err != nil {
		return nil, err
	}
	for _, c := range inherited {
		f := w.sifters[i].AsItCame(c)
		f.Pass = "the back end"
		w.markInherited(&f)
		findings = append(findings, f)
	}
	found := make([]triage.Finding, len(findings))
	for k, f := range findings {
		if w.isBaseline(i) {
			markFixed(&f)
		}
		w.attribute(i, &f)
		found[k].Finding = f
	}
	return found, w.publish(found)
}

// againstBaseline takes out the failures that the baseline has too. Of the baseline's own, it keeps those that are fixed.
func (w *kernelWorker) againstBaseline(ctx context.Context, i int, failures []sift.Case) (changed, inherited []sift.Case, err error) {
	if w.Baseline == nil {
		return failures, nil, nil
	}
	others := []*llvm.Toolchain{w.Baseline}
	if w.isBaseline(i) {
		others = w.LLVM
	}
	for _, c := range failures {
		fails, same, fixed := c.Outcome.Verdict.Fails(w.Strict), false, true
		for _, other := range others {
			if !fails || other.LLC == "" {
				continue
			}
			outcomes, err := w.runner(other).Run(ctx, c.Setting, []batch.Case{{Text: c.Text, Work: workFor(c.Text), Inputs: c.Outcome.Tried}})
			if err != nil {
				return nil, nil, err
			}
			o := outcomes[0]
			same, fixed = sameFailure(c.Outcome.Ruling, o.Ruling), fixed && o.Verdict.Judged() && !o.Verdict.Fails(w.Strict)
		}
		switch {
		case w.isBaseline(i) && (!fails || !fixed):
		case same:
			inherited = append(inherited, c)
		default:
			changed = append(changed, c)
		}
	}
	return changed, inherited, nil
}

// sameFailure compares two rulings on one case, which gets the same inputs under every LLVM.
func sameFailure(a, b result.Ruling) bool {
	return a.Verdict == b.Verdict && cmp.Or(a.Fault, a.Reason) == cmp.Or(b.Fault, b.Reason) && a.Got == b.Got && slices.Equal(a.Inputs, b.Inputs)
}
