package harness

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"golang.org/x/sync/errgroup"

	"github.com/difftest/difftest/harness/internal/backend"
	"github.com/difftest/difftest/harness/internal/subject"
	"github.com/difftest/difftest/harness/internal/triage"
	"github.com/difftest/difftest/internal/fold"
	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/trial"
	"github.com/difftest/difftest/internal/record"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/oracle"
)

// Check judges the functions of the user's files under each LLVM, or under our engine when there is none.
type Check struct {
	Config
	Files []File
	// Args are the flags that stand for CPUs, Passes and the like in the command that reruns a finding.
	Args []string

	// Codegen lists the levels at which the whole back end is judged, and Pipeline is one of opt that is judged on whole
	// programs. Without them, RUN lines say how each file is judged.
	Codegen  []string
	Pipeline string
	// Features and Launch are for whole programs.
	Features string
	Launch   trial.Launch

	patient      bool // reduce hangs too
	verdictsOnly bool // neither blame nor name whole programs
}

// Run checks the files. As with a campaign, there is a report on the work that was finished, if any was started.
func (c Check) Run(ctx context.Context) (*result.Report, error) {
	subjects, err := c.subjects()
	if err != nil {
		return nil, err
	}
	plan, err := c.plan()
	if err != nil {
		return nil, err
	}
	s := c.newRunState(subjects, c.Reduce)
	s.report.Warnings, s.machineFiles = slices.Compact(slices.Sorted(slices.Values(plan.warnings))), plan.machineFiles
	s.rerun = func(f *result.Finding) string {
		return shellescape.QuoteCommand(slices.Concat([]string{"difftest", "check", f.File}, c.Args, f.SubjectArgs))
	}
	// Every file is read and every tool tried before any result is shown.
	items := make([][]item, len(subjects))
	err = c.each(ctx, len(subjects), func(ctx context.Context, i int) (err error) {
		items[i], err = c.load(ctx, subjects[i], &plan)
		return err
	})
	if err != nil && ctx.Err() == nil {
		return nil, err
	}
	if err == nil {
		err = c.each(ctx, len(subjects), func(ctx context.Context, i int) error { return s.checkAll(ctx, i, items[i]) })
	}
	if err == nil {
		err = c.checkMachine(ctx, s)
	}
	if err == nil {
		err = c.checkPrograms(ctx, s, plan.units)
	}
	if err == nil && !c.verdictsOnly {
		err = s.replayPrograms(ctx, c.Launch)
	}
	return finishCheck(ctx, s, err)
}

func (c Check) newRunState(subjects []subject.Subject, reduce bool) *runState {
	s := newRunState(&c.Config, subjects, triage.Options{Reduce: reduce, Each: true, Strict: c.Strict, Patient: c.patient})
	s.report.Check = true
	for range subjects {
		s.judgedFolds = append(s.judgedFolds, map[functionRun]bool{})
	}
	return s
}

func finishCheck(ctx context.Context, s *runState, err error) (*result.Report, error) {
	report, err := s.finish(ctx, err)
	report.Cases = 0
	for _, sub := range report.Subjects {
		report.Cases = max(report.Cases, sub.Counts.Total())
	}
	return report, err
}

// each calls do for 0 to n-1, on so many workers.
func (c Check) each(ctx context.Context, n int, do func(context.Context, int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(c.workers())
	for i := range n {
		group.Go(func() (err error) {
			defer func() {
				if value := recover(); value != nil {
					err = newPanicError(value, c.Files[0].Name, nil)
				}
			}()
			return do(ctx, i)
		})
	}
	return group.Wait()
}

// subjects returns each LLVM, or our engine when there is none.
func (c Check) subjects() ([]subject.Subject, error) {
	if len(c.LLVM) == 0 {
		engine, err := c.engine()
		return []subject.Subject{engine}, err
	}
	var subjects []subject.Subject
	for _, build := range c.builds() {
		subjects = append(subjects, build)
	}
	return subjects, nil
}

// loadFolds is load for a command that takes every file fold by fold.
func (c Check) loadFolds(ctx context.Context, s subject.Subject) ([]item, error) {
	files, err := decodeAll(c.Files...)
	if err != nil {
		return nil, err
	}
	return c.load(ctx, s, &plan{folds: files})
}

// load reads the files for a subject. Every function that has no problem is one that the subject can be given.
func (c Check) load(ctx context.Context, s subject.Subject, p *plan) ([]item, error) {
	var items []item
	for _, file := range p.folds {
		more, err := c.items(file, s.Release())
		if m := machineFileNamed(p.machineFiles, file.Name); m != nil {
			more = slices.DeleteFunc(more, func(it item) bool { return !c.asksForFold(m, it) })
		} else if err != nil {
			return nil, err
		}
		items = append(items, more...)
	}
	if build, ok := s.(*subject.Build); ok {
		return items, c.probe(ctx, build.Tools, items)
	}
	return items, nil
}

// probe tries the tools on each pass. One that only a RUN line names, and the tool lacks, costs that run's functions.
func (c Check) probe(ctx context.Context, tools *llvm.Toolchain, items []item) error {
	problems := map[prog.Setting]error{}
	for i := range items {
		f := items[i].Func
		if items[i].Problem != "" || tools.Tool(f.Lang) == "" {
			continue
		}
		s := prog.Setting{Lang: f.Lang, Pass: f.Pass, Target: prog.DefaultTarget(f.Target.CPU)}
		problem, tried := problems[s]
		if !tried {
			problem = tools.Probe(ctx, s)
			problems[s] = problem
		}
		if _, unknown := errors.AsType[*llvm.SettingError](problem); unknown && len(c.Passes) == 0 {
			items[i].Problem = problem.Error()
		} else if problem != nil {
			return problem
		}
	}
	return nil
}

// checkBatch bounds the outputs in memory, and the work that is lost to an interrupt.
const checkBatch = 1000

// checkAll runs subject i on the items.
func (s *runState) checkAll(ctx context.Context, i int, items []item) (err error) {
	var inHand []*prog.Func
	defer func() {
		if value := recover(); value != nil {
			err = newPanicError(value, items[0].File, inHand)
		}
	}()
	for first := 0; first < len(items); first += checkBatch {
		batch := items[first:min(first+checkBatch, len(items))]
		inHand = inHand[:0]
		for _, it := range batch {
			if it.Problem == "" {
				inHand = append(inHand, it.Func)
			}
		}
		outputs, rules, err := s.rewrite(ctx, s.subjects[i], inHand)
		if err != nil {
			return err
		}
		if err := s.judgeItems(ctx, i, first, batch, outputs, rules); err != nil {
			return err
		}
	}
	return nil
}

// rewrite runs a subject, and for our engine counts the rules.
func (s *runState) rewrite(ctx context.Context, sub subject.Subject, cases []*prog.Func) ([]subject.Output, map[string]int, error) {
	if sub.Name() != result.EngineName {
		outputs, err := sub.Rewrite(ctx, cases)
		return outputs, nil, err
	}
	engine, err := fold.New(s.Plant)
	if err != nil {
		return nil, nil, err
	}
	before := slices.Clone(engine.Fired())
	outputs := make([]subject.Output, len(cases))
	var arena prog.Arena
	for k, f := range cases {
		outputs[k], _ = subject.Fold(engine, f, &arena)
	}
	return outputs, rulesFired(engine, before), nil
}

// judgeItems judges and commits a batch of subject i. There is an output for each item that has no problem.
func (s *runState) judgeItems(ctx context.Context, i, firstIndex int, items []item, outputs []subject.Output, rules map[string]int) error {
	e := outputJudge{judge: oracle.NewThoroughJudge()}
	counts := newTally(s.Strict)
	functions := make([]result.Function, len(items))
	left := make([]bool, len(items)) // to the wave machine
	var failing []triage.Case
	for k, it := range items {
		if err := ctx.Err(); err != nil {
			return err
		}
		outcome, changes := oracle.Outcome{Verdict: result.Unsupported, Reason: it.Problem}, []change(nil)
		if it.Problem == "" {
			outcome, changes = e.examine(it.Func, outputs[0])
			if needsTriage(outcome.Verdict) {
				failing = append(failing, triage.Case{Index: firstIndex + k, Location: it.Location, Before: it.Func, Output: outputs[0], Outcome: outcome})
			}
			outputs = outputs[1:]
		}
		if machineFileNamed(s.machineFiles, it.File) != nil {
			if left[k] = !outcome.Verdict.Judged(); left[k] {
				continue
			}
			s.noteFold(i, it)
		}
		counts.add(it.Func, outcome, changes)
		functions[k] = it.describe(outcome)
	}
	found, err := s.group(ctx, i, failing)
	if err != nil {
		return err
	}
	for _, f := range found {
		for _, at := range f.Cases {
			functions[failing[at].Index-firstIndex].Finding = f.ID
		}
	}
	tallies := make([]result.Subject, len(s.subjects))
	tallies[i] = counts.result()
	tallies[i].Rules = rules
	for k, f := range functions {
		if !left[k] {
			tallies[i].Functions = append(tallies[i].Functions, f)
		}
	}
	s.commit(0, tallies, found)
	return nil
}

// Compare judges a rewrite that was made elsewhere: each function of before against its namesake in after. If
// before is IR, after may also be an object or assembly.
func (c Check) Compare(ctx context.Context, before, after File) (*result.Report, error) {
	c.Files = []File{before, after}
	if backend.IsFinalCode(after.Name, after.Data) {
		return c.compareCode(ctx, before, after)
	}
	if c.programOptions().Asked() || len(c.LLVM) > 0 {
		return nil, errors.New("two files of IR or MIR are compared with no LLVM, -codegen or -passes; -dialect says which LLVM wrote them")
	}
	sides, err := decodeAll(before, after)
	if err != nil {
		return nil, err
	}
	whole := c.readMachinePair(sides[0], sides[1])
	if whole == nil && c.Features != "" {
		return nil, errors.New("two files of IR are compared fold by fold, with no -mattr")
	}
	items, outputs, warnings, err := c.pair(sides[0], sides[1], whole)
	if err != nil && whole == nil {
		return nil, err
	}
	c.Records = record.Book{} // trying one takes a subject that can be run
	s := c.newRunState([]subject.Subject{subject.Given(c.dialect())}, false)
	if s.report.Warnings = warnings; whole != nil {
		s.machineFiles = []*machineFile{&whole.machineFile}
	}
	s.rerun = func(*result.Finding) string {
		return shellescape.QuoteCommand(append([]string{"difftest", "check", "-before", before.Name, "-after", after.Name}, c.Args...))
	}
	err = c.each(ctx, 1, func(ctx context.Context, _ int) error {
		if err := s.judgeItems(ctx, 0, 0, items, outputs, nil); err != nil || whole == nil {
			return err
		}
		return c.compareMachine(ctx, s, whole)
	})
	return finishCheck(ctx, s, err)
}

// pair returns the items of before, and what after has for each of them that has no problem.
func (c Check) pair(before, after decodedFile, whole *machinePair) (items []item, outputs []subject.Output, warnings []string, err error) {
	readings, err := c.readings(before, c.dialect())
	if err != nil {
		return nil, nil, nil, err
	}
	var unpaired []string
	seen := map[itemKey]bool{}
	for _, r := range readings {
		rewritten, err := r.readLike(after)
		if err != nil {
			return nil, nil, nil, err
		}
		for _, entry := range r.file.Entries {
			it := newItem(before.Name, entry, c.dialect())
			name := entry.Name
			for other := range rewritten { // A snippet is named after its file.
				if len(rewritten)+len(r.file.Entries) == 2 && (isNamedAfter(name, before) || isNamedAfter(other, after)) {
					name = other
				}
			}
			twin, paired := rewritten[name]
			if delete(rewritten, name); whole != nil && !c.asksForFold(&whole.machineFile, it) {
				continue
			}
			// The pass plays no part here.
			key := it.key()
			if key.pass = ""; seen[key] {
				continue
			}
			if seen[key] = true; it.Problem == "" && !paired {
				it.Problem = "it has no namesake in " + after.Name
			}
			if it.Problem == "" {
				outputs = append(outputs, subject.Elsewhere(it.Func, twin))
			}
			items = append(items, it)
		}
		for name := range rewritten {
			unpaired = append(unpaired, name)
		}
	}
	if slices.Sort(unpaired); len(unpaired) > 0 {
		warnings = []string{fmt.Sprintf("only %s has %s", after.Name, strings.Join(slices.Compact(unpaired), ", "))}
	}
	return items, outputs, warnings, nil
}

// isNamedAfter reports whether a function has the name that one without a name gets in the file.
func isNamedAfter(name string, file decodedFile) bool {
	return name == "pasted" || name == strings.TrimSuffix(path.Base(file.Name), path.Ext(file.Name))
}
