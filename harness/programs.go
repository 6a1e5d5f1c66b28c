package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/difftest/difftest/harness/internal/backend"
	"github.com/difftest/difftest/harness/internal/sift"
	"github.com/difftest/difftest/harness/internal/subject"
	"github.com/difftest/difftest/harness/internal/triage"
	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/syntax"
)

func (c *Check) programOptions() *backend.Options {
	return &backend.Options{Codegen: c.Codegen, Pipeline: c.Pipeline, CPUs: c.CPUs, Features: c.Features, Launch: c.Launch}
}

// plan is how the files of a check are judged: fold by fold, as whole programs or whole MIR, or both ways.
type plan struct {
	folds        []decodedFile
	units        []backend.Unit
	machineFiles []*machineFile
	warnings     []string
}

func (c *Check) plan() (p plan, err error) {
	options := c.programOptions()
	switch {
	case options.Asked() && len(c.LLVM) == 0:
		return p, errors.New("-codegen and -passes need an LLVM, such as -llvm 22")
	case options.Asked() && len(c.Passes) > 0:
		return p, errors.New("-pass judges single folds, and does not go with -codegen or -passes")
	}
	for _, file := range c.Files {
		source, file, err := file.decode()
		if err != nil {
			return p, err
		}
		runs, whole, folds := c.waysToJudge(file, source, &p)
		if m := c.readMachine(file.Name, source); m != nil {
			p.addMachineFile(m, file, slices.ContainsFunc(m.runs, c.foldsCanFollow))
		} else if folds {
			if c.Features != "" {
				return p, fmt.Errorf("%s is judged fold by fold, which takes no -mattr; -codegen does", file.Name)
			}
			p.folds = append(p.folds, file)
			if dropped := slices.Compact(slices.Sorted(slices.Values(source.Dropped))); len(dropped) > 0 {
				p.warnings = append(p.warnings, file.Name+": single folds are judged without "+strings.Join(dropped, " "))
			}
		}
		if whole {
			units, warnings, err := options.Plan(file.Name, source.Text, runs)
			if err != nil {
				return p, err
			}
			p.units, p.warnings = append(p.units, units...), append(p.warnings, warnings...)
		}
	}
	return p, c.checkArguments(p.units)
}

// waysToJudge says how a file is judged, and which of its RUN lines count for whole programs.
func (c *Check) waysToJudge(file decodedFile, source *syntax.Source, p *plan) (runs []syntax.Build, whole, folds bool) {
	warn := func(text string) { p.warnings = append(p.warnings, file.Name+": "+text) }
	switch asked := c.programOptions().Asked(); {
	case source.Lang != prog.IR:
		if asked {
			warn("it is MIR, so its own pass is judged, whatever -codegen and -passes say")
		}
		return nil, false, true
	case asked && len(source.Builds) == 0 && c.Pipeline != "":
		return source.Pipelines, true, false
	case asked && len(source.Builds) == 0:
		for _, b := range source.Pipelines { // They still say what the file is for.
			runs = append(runs, syntax.Build{Triple: b.Triple, CPU: b.CPU, Features: b.Features})
		}
		return runs, true, false
	case asked:
		return source.Builds, true, false
	case len(c.Passes) > 0:
		return nil, false, true
	case len(c.LLVM) == 0:
		if len(source.Builds) > 0 {
			warn("its RUN line is llc's, but no LLVM is named, so only our engine's folds are judged")
		}
		return nil, false, true
	}
	// A single fold cannot hold what a whole pipeline is usually run on.
	runs = source.Builds
	for _, b := range source.Pipelines {
		if strings.Contains(b.Pipeline, "default<") && !c.allAreFolds(file) {
			runs = append(runs, b)
		} else {
			folds = true
		}
	}
	return runs, len(runs) > 0, folds || len(runs) == 0
}

func (c *Check) allAreFolds(file decodedFile) bool {
	read, err := syntax.Read(file.Name, file.Data, syntax.Options{Release: c.Dialect, Decoded: true})
	return err == nil && len(read.Funcs()) == len(read.Entries)
}

// checkArguments refuses a launch that is past the limits, or that no function can take.
func (c *Check) checkArguments(units []backend.Unit) error {
	if err := c.Launch.Check(); err != nil {
		return err
	}
	for _, name := range c.Launch.Names() {
		has := func(f *module.Func) bool {
			return slices.ContainsFunc(f.Params, func(p module.Param) bool { return p.Value.Name == name })
		}
		if !slices.ContainsFunc(units, func(u backend.Unit) bool { return slices.ContainsFunc(u.Funcs, has) }) {
			return fmt.Errorf("%s: no function that is judged as a whole program has a parameter of that name", name)
		}
	}
	return nil
}

// runner returns what judges whole programs for subject i, and books the outcomes.
func (c *Check) runner(s *runState, i int, tools *llvm.Toolchain, pool backend.Pool) *backend.Runner {
	options := triage.Options{Reduce: c.Reduce, Each: true, Strict: c.Strict, Patient: c.patient, Records: c.recordsOf(s.subjects[i])}
	r := &backend.Runner{Tools: tools, Pool: pool, Launch: c.Launch, Guard: guard, Report: func(o backend.Outcome) error { return s.book(i, o) }}
	if !c.verdictsOnly {
		r.Sifter = sift.New(tools, options)
	}
	return r
}

// guard turns a panic into an error that holds the module in hand.
func guard(file string, text func() []byte, work func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			crash := newPanicError(value, file, nil)
			crash.Text, crash.Extension, err = text(), ".ll", crash
		}
	}()
	return work()
}

// book adds the outcome on one whole program under subject i.
func (s *runState) book(i int, o backend.Outcome) error {
	var found []triage.Finding
	if o.Found != nil {
		found = []triage.Finding{{Finding: *o.Found}}
		s.attribute(i, &found[0].Finding)
		if err := s.publish(found); err != nil {
			return err
		}
	}
	tallies := make([]result.Subject, len(s.subjects))
	tallies[i].Counts[o.Verdict], tallies[i].Functions = 1, []result.Function{o.Function}
	tallies[i].Passes = map[string]result.Counts{cmp.Or(o.Pass, o.Codegen): tallies[i].Counts}
	if !o.Verdict.Judged() {
		tallies[i].AddReason(o.Verdict, o.Reason, 1)
	}
	s.commit(1, tallies, found)
	s.advance(1)
	return nil
}

// checkPrograms runs every LLVM on every unit.
func (c *Check) checkPrograms(ctx context.Context, s *runState, units []backend.Unit) error {
	pool := backend.NewPool(c.workers())
	if c.Baseline != nil {
		return c.each(ctx, len(units), func(ctx context.Context, n int) error { return c.checkAgainstBaseline(ctx, s, pool, units[n]) })
	}
	return c.each(ctx, len(units)*len(c.LLVM), func(ctx context.Context, n int) error {
		i := n % len(c.LLVM)
		return c.runner(s, i, c.LLVM[i], pool).Run(ctx, units[n/len(c.LLVM)])
	})
}

// units reads one file of IR as a whole program.
func (c *Check) units(file File) ([]backend.Unit, []string, error) {
	source, err := syntax.ReadSource(file.Name, file.Data)
	if err != nil {
		return nil, nil, err
	}
	if source.Lang != prog.IR {
		return nil, nil, fmt.Errorf("%s is MIR, and final code is judged against IR", file.Name)
	}
	units, warnings, err := c.programOptions().Plan(file.Name, source.Text, source.Builds[:min(len(source.Builds), 1)])
	if err == nil {
		err = c.checkArguments(units)
	}
	return units, warnings, err
}

// compareCode judges an object or assembly against the IR that it was made from.
func (c *Check) compareCode(ctx context.Context, before, after File) (*result.Report, error) {
	if len(c.LLVM) > 1 || len(c.CPUs.Names()) > 1 || len(c.Passes) > 0 || c.programOptions().Asked() {
		return nil, errors.New("final code goes with one -llvm and one -mcpu at most, and with no -pass, -passes or -codegen")
	}
	units, _, err := c.units(before) // How it should have been compiled is of no matter here.
	if err != nil {
		return nil, err
	}
	tools, release := llvm.Utilities(), c.dialect()
	if len(c.LLVM) > 0 {
		if tools = c.LLVM[0]; c.Dialect == 0 {
			release = tools.Release()
		}
	}
	s := c.newRunState([]subject.Subject{subject.Given(release)}, false)
	s.rerun = func(*result.Finding) string {
		return shellescape.QuoteCommand(slices.Concat([]string{"difftest", "check", "-before", before.Name, "-after", after.Name}, c.Args, tools.Args))
	}
	s.report.Warnings, err = c.runner(s, 0, tools, backend.NewPool(c.workers())).Given(ctx, units, after.Name, after.Data, release)
	return finishCheck(ctx, s, err)
}

// Eval compiles one function of the one file with the one LLVM, and runs its IR and its final code on the values in
// Launch. Without a name, the file has one function. The error is a *trial.CannotRunError if the fault is not in the request.
func (c Check) Eval(ctx context.Context, function string) (sides result.Sides, warnings []string, err error) {
	if len(c.Files) != 1 || len(c.LLVM) != 1 || len(c.Codegen) > 1 || len(c.CPUs.Names()) > 1 {
		return sides, nil, errors.New("eval runs one build: name one LLVM, such as -llvm 22, and one level and processor at most")
	}
	units, warnings, err := c.units(c.Files[0])
	if err != nil {
		return sides, nil, err
	}
	var names []string
	var chosen []backend.Unit
	for _, u := range units {
		for _, f := range u.Funcs {
			if names = append(names, f.Name); function == "" || f.Name == strings.TrimPrefix(function, "@") {
				u.Funcs = []*module.Func{f}
				chosen = append(chosen, u)
			}
		}
	}
	if len(chosen) != 1 {
		return sides, warnings, syntax.ChooseFunction(c.Files[0].Name, names)
	}
	if err := c.checkArguments(chosen); err != nil {
		return sides, warnings, err
	}
	sides, err = (&backend.Runner{Tools: c.LLVM[0], Launch: c.Launch}).Eval(ctx, chosen[0])
	return sides, warnings, err
}

// passedOver names the files that check judges only as whole programs, for a command that takes them fold by fold.
func (c *Check) passedOver() (warnings []string) {
	for _, file := range c.Files {
		source, file, err := file.decode()
		if err != nil { // The reader of folds says so.
			continue
		}
		if _, _, folds := c.waysToJudge(file, source, new(plan)); !folds {
			warnings = append(warnings, file.Name+": only check judges what its RUN line does; this is about instcombine")
		}
	}
	return warnings
}
