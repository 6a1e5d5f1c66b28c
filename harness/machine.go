package harness

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/difftest/difftest/harness/internal/backend"
	"github.com/difftest/difftest/harness/internal/passes"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/syntax"
	"github.com/difftest/difftest/internal/syntax/machine"
	"github.com/difftest/difftest/internal/syntax/source"
	"github.com/difftest/difftest/oracle"
)

// A function of MIR is judged fold by fold where that can be done, since such findings are reduced and can be proved.
// The wave machine takes whatever is left.

// machineFile is a file of MIR, and the ways to run passes on it.
type machineFile struct {
	name string
	*machine.File
	runs []syntax.MachineRun
	// laysOutFrames is set if what was made of it elsewhere has its frames laid out.
	laysOutFrames bool
}

// functionRun names one function under one pass and processor.
type functionRun struct{ file, function, pass, cpu string }

// machineRuns returns the distinct ways to run a file. The flags take the place of what its RUN lines say.
func (c *Check) machineRuns(text []byte, file *machine.File) []syntax.MachineRun {
	runs := syntax.MachineRuns(text)
	if len(runs) == 0 {
		cpu, features := syntax.TargetFlags(string(text))
		runs = []syntax.MachineRun{{Build: syntax.Build{CPU: cpu, Features: features}, Pass: prog.FoldOperands}}
	}
	var varied []syntax.MachineRun
	for _, run := range runs {
		if run.Triple == "" && file.Module != nil {
			run.Triple = file.Module.Triple
		}
		run.Features = strings.Trim(run.Features+","+c.Features, ",")
		usual, _ := syntax.Run{Wave: prog.FeatureWave(run.Features)}.Target()
		for _, cpu := range orOnly(c.CPUs.Names(), cmp.Or(run.CPU, source.TripleCPU(run.Triple), usual.CPU.String())) {
			for _, pass := range orOnly(c.Passes, run.Pass) {
				other := run
				if other.CPU, other.Pass = cpu, pass; len(c.Passes) > 0 {
					other.Stages = nil
				}
				if len(varied) < maxReadings && !slices.ContainsFunc(varied, func(r syntax.MachineRun) bool { return slices.Equal(r.Args(), other.Args()) }) {
					varied = append(varied, other)
				}
			}
		}
	}
	return varied
}

func orOnly(values []string, only string) []string {
	if len(values) == 0 {
		return []string{only}
	}
	return values
}

// readMachine reads a file for the wave machine. It returns nil unless llc can be given it.
func (c *Check) readMachine(name string, source *syntax.Source) *machineFile {
	if source.Lang != prog.MIR || len(c.LLVM) == 0 {
		return nil
	}
	file := passes.Read(source.Text)
	if len(file.Funcs) == 0 || slices.ContainsFunc(file.Funcs, func(f *machine.Func) bool { return f.Pasted || f.Malformed != nil }) {
		return nil
	}
	return &machineFile{name, file, c.machineRuns(source.Text, file), false}
}

func (p *plan) addMachineFile(m *machineFile, file decodedFile, folds bool) {
	if p.machineFiles = append(p.machineFiles, m); folds {
		p.folds = append(p.folds, file)
	}
	for _, run := range m.runs {
		if len(run.Ignored) > 0 {
			p.warnings = append(p.warnings, fmt.Sprintf("%s: the RUN line at line %d is followed without %s", m.name, run.Line, strings.Join(run.Ignored, " ")))
		}
	}
}

// foldsCanFollow reports whether single folds are judged as the run asks.
func (c *Check) foldsCanFollow(run syntax.MachineRun) bool {
	_, modelled := prog.AllCPUs.Named(run.CPU)
	return modelled && len(run.Stages)+len(run.Flags) == 0 && c.Features == ""
}

// asksForFold reports whether an item is fit to be judged as a fold, in one of the ways that the file is to be run.
func (c *Check) asksForFold(file *machineFile, it item) bool {
	// A fold takes the address of each object of the frame for an input.
	if it.Problem != "" || len(it.Func.Stack) > 0 && (file.laysOutFrames || slices.ContainsFunc(strings.Split(it.Func.Pass, ","), laysOutFrames)) {
		return false
	}
	// Nor does it know the VGPR that is reserved for copies to AGPRs.
	if t := it.Func.Target; t.Has(prog.HasAGPRs) && !t.Has(prog.UnifiedAGPRs) && strings.Contains(it.Func.Pass, "postrapseudos") {
		return false
	}
	return slices.ContainsFunc(file.runs, func(run syntax.MachineRun) bool {
		return c.foldsCanFollow(run) && cmp.Or(run.Pass, it.Func.Pass) == it.Func.Pass && (run.CPU == it.Func.Target.CPU.String() || file.IR != nil)
	})
}

func laysOutFrames(pass string) bool {
	return slices.Contains([]string{"prologepilog", "prolog-epilog", "localstackalloc", "stack-coloring", "stack-slot-coloring"}, pass)
}

func machineFileNamed(files []*machineFile, name string) *machineFile {
	if i := slices.IndexFunc(files, func(m *machineFile) bool { return m.name == name }); i >= 0 {
		return files[i]
	}
	return nil
}

// noteFold notes that subject i has judged an item as a fold. Between two given files, the pass plays no part.
func (s *runState) noteFold(i int, it item) {
	run := functionRun{it.File, it.Function, it.Func.Pass, it.Func.Target.String()}
	if len(s.LLVM) == 0 {
		run.pass = ""
	}
	s.judgedFolds[i][run] = true
}

// checkMachine runs every LLVM on what folds have left of the files of MIR.
func (c *Check) checkMachine(ctx context.Context, s *runState) error {
	type job struct {
		file *machineFile
		run  syntax.MachineRun
	}
	var jobs []job
	for _, file := range s.machineFiles {
		for _, run := range file.runs {
			jobs = append(jobs, job{file, run})
		}
	}
	return c.each(ctx, len(jobs), func(ctx context.Context, n int) error {
		outcomes, judge := make([][]backend.Outcome, len(s.subjects)), new(oracle.ProgramJudge)
		for i, build := range c.builds() {
			runner := &passes.Runner{Tools: build.Tools, Judge: judge, MachineRun: jobs[n].run}
			var err error
			if outcomes[i], err = s.runMachine(ctx, i, runner, jobs[n].file); err != nil {
				return err
			}
		}
		return s.bookAll(ctx, outcomes)
	})
}

func (s *runState) runMachine(ctx context.Context, i int, runner *passes.Runner, file *machineFile) ([]backend.Outcome, error) {
	var funcs []*machine.Func
	for _, f := range file.Funcs {
		if target, err := runner.Target(file.File, f); err != nil || !s.judgedFolds[i][functionRun{file.name, f.Name, runner.Pass, target.String()}] {
			funcs = append(funcs, f)
		}
	}
	ran, err := runner.Run(ctx, file.File, funcs)
	if err != nil {
		return nil, err
	}
	var outcomes []backend.Outcome
	for _, o := range ran {
		if reason := unfitRun(runner.MachineRun, o); reason != "" {
			o.Ruling = passes.Unsupported(reason)
		}
		outcome, err := describeMachine(ctx, runner, file.name, o)
		if err != nil {
			return nil, err
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes, nil
}

// unfitRun says why an outcome is no fair word on a pass, if it is not.
func unfitRun(run syntax.MachineRun, o passes.Outcome) string {
	switch pass, _, _ := strings.Cut(run.Pass, ","); {
	case o.Verdict.Fails(true) && slices.Contains(afterAllocation, pass) && o.Func.HasVirtuals():
		return pass + tooEarly
	case o.Verdict == result.Invalid && strings.HasPrefix(o.Reason, "AdjustsStack") && !o.Func.AdjustsStack():
		return "LLVM rejects the input: " + o.Reason // The verifier asks only once SSA has been left.
	case strings.Contains(run.Features, "+real-true16") && bytes.Contains(o.Func.Text, []byte("_fake16")):
		return "the _fake16 opcodes do not exist under +real-true16"
	}
	return ""
}

func describeMachine(ctx context.Context, runner *passes.Runner, file string, o passes.Outcome) (outcome backend.Outcome, err error) {
	outcome.Function = result.Function{
		Location: result.Location{File: file, Line: o.Func.Line, Function: o.Func.Name}, Verdict: o.Verdict, Pass: runner.Pass, CPU: runner.CPU,
		Note: strings.Join(o.Notes, "; "),
	}
	if target, err := runner.Target(o.Before, o.Func); err == nil {
		outcome.CPU = target.String()
	}
	if !o.Verdict.Judged() {
		outcome.Reason = o.Reason
	}
	if needsTriage(o.Verdict) {
		if outcome.Found, err = runner.Finding(ctx, o); err == nil {
			outcome.Found.Location, outcome.Finding = outcome.Location, outcome.Found.ID
		}
	}
	return outcome, err
}

// machinePair is two files of MIR, one made of the other elsewhere.
type machinePair struct {
	machineFile
	after *machine.File
}

// readMachinePair returns nil unless both files are MIR that the wave machine's reader takes.
func (c *Check) readMachinePair(before, after decodedFile) *machinePair {
	var files [2]*machine.File
	for i, file := range [...]decodedFile{before, after} {
		if syntax.Language(file.Name, file.Data) != prog.MIR {
			return nil
		}
		files[i] = machine.Read(file.Data)
		if len(files[i].Funcs) == 0 || slices.ContainsFunc(files[i].Funcs, func(f *machine.Func) bool { return f.Malformed != nil }) {
			return nil
		}
	}
	if a, b := files[0].Funcs, files[1].Funcs; len(a)+len(b) == 2 && (a[0].Unnamed || b[0].Unnamed) {
		b[0].Name = a[0].Name
	}
	pair := &machinePair{machineFile{before.Name, files[0], c.machineRuns(before.Data, files[0]), slices.ContainsFunc(files[1].Funcs, (*machine.Func).IsFramed)}, files[1]}
	if len(syntax.MachineRuns(before.Data)) == 0 && len(c.Passes) == 0 {
		for i := range pair.runs {
			pair.runs[i].Pass = ""
		}
	}
	return pair
}

// compareMachine judges what folds have left of a pair.
func (c *Check) compareMachine(ctx context.Context, s *runState, pair *machinePair) error {
	judge := new(oracle.ProgramJudge)
	for _, run := range pair.runs {
		runner := &passes.Runner{Release: c.dialect(), Judge: judge, MachineRun: run}
		for _, f := range pair.Funcs {
			target, _ := runner.Target(pair.File, f) // Compare says what is wrong with it.
			key := functionRun{pair.name, f.Name, "", target.String()}
			if s.judgedFolds[0][key] || f.Unnamed && len(s.judgedFolds[0]) > 0 {
				continue
			}
			s.judgedFolds[0][key] = true
			o, err := runner.Compare(ctx, pair.File, f, pair.after)
			if err != nil {
				return err
			}
			outcome, err := describeMachine(ctx, runner, pair.name, o)
			if err == nil {
				err = s.book(0, outcome)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}
