// Package passes judges machine passes on MIR of any stage, on the wave machine.
package passes

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/difftest/difftest/harness/internal/subject"
	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/internal/prog/trial"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/syntax"
	"github.com/difftest/difftest/internal/syntax/machine"
	"github.com/difftest/difftest/oracle"
)

// Runner judges functions under one setting. It is not safe for concurrent use.
type Runner struct {
	// Tools is nil if the MIR was rewritten elsewhere. Release is then the LLVM that did it.
	Tools   *llvm.Toolchain
	Release int
	Judge   *oracle.ProgramJudge
	// MachineRun has no Pass if that is not known.
	syntax.MachineRun
	// Work, if set, is how many instructions to run for each function.
	Work int
}

// Outcome is the verdict on one function.
type Outcome struct {
	result.Ruling
	// Func is a function of Before. After is nil if llc gave nothing.
	Func          *machine.Func
	Before, After *machine.File
	// Message is what llc said, if it failed.
	Message string
}

// Unsupported returns the ruling on what cannot be judged.
func Unsupported(reason string) result.Ruling {
	return result.Ruling{Verdict: result.Unsupported, Evidence: result.Evidence{Reason: reason}}
}

// Read reads decoded text that llc is to be given.
func Read(text []byte) *machine.File {
	file := machine.Read(text)
	for _, f := range file.Funcs {
		f.Renumber()
	}
	return file
}

// Run has llc run the passes on some functions of a file, and judges each. One that makes llc fail costs no other.
// The outcomes follow the functions.
func (r *Runner) Run(ctx context.Context, file *machine.File, funcs []*machine.Func) ([]Outcome, error) {
	if len(funcs) == 0 {
		return nil, nil
	}
	built, err := r.Tools.RunPasses(ctx, r.MachineRun, file.Extract(funcs...))
	if err != nil {
		return nil, err
	}
	var outcomes []Outcome
	switch {
	case built.Status == llvm.Done:
		after := machine.Read(built.Output)
		for _, f := range funcs {
			o, err := r.Compare(ctx, file, f, after)
			if err != nil {
				return nil, err
			}
			outcomes = append(outcomes, o)
		}
	case len(funcs) == 1 || isAboutFlags(built):
		for _, f := range funcs {
			ruling := result.Ruling{Verdict: subject.VerdictOf(built.Status), Evidence: result.Evidence{Reason: built.Reason}}
			if _, err := r.Target(file, f); err != nil && !ruling.Verdict.Judged() {
				ruling = Unsupported(err.Error())
			}
			outcomes = append(outcomes, Outcome{Ruling: ruling, Func: f, Before: file, Message: built.Message})
		}
	default:
		for half := range slices.Chunk(funcs, (len(funcs)+1)/2) {
			more, err := r.Run(ctx, file, half)
			if err != nil {
				return nil, err
			}
			outcomes = append(outcomes, more...)
		}
	}
	return outcomes, nil
}

// isAboutFlags reports whether llc has refused its command line, and so would refuse any function.
func isAboutFlags(built llvm.Built) bool {
	return built.Status == llvm.Rejected && slices.ContainsFunc([]string{"is not registered", "Unknown command line argument", "not a recognized processor"},
		func(words string) bool { return strings.Contains(built.Log, words) })
}

// Target returns the processor that a function is compiled for, or says why that is not modelled.
func (r *Runner) Target(file *machine.File, f *machine.Func) (prog.Target, error) {
	name, features := r.CPU, r.Features
	if own := file.IRFunc(f); own != nil {
		name, features = cmp.Or(own.Attributes["target-cpu"], name), cmp.Or(own.Attributes["target-features"], features)+","+features
	}
	cpu, modelled := prog.AllCPUs.Named(name)
	if !modelled {
		return prog.Target{}, fmt.Errorf("processor %s is not modelled", name)
	}
	target := prog.DefaultTarget(cpu).With(features)
	if r.Tools != nil && r.Tools.Major < cpu.Since() {
		return target, fmt.Errorf("LLVM has %s from release %d on", cpu, cpu.Since())
	}
	if target.Wave == 32 && !cpu.Has(prog.Wave32) {
		return target, fmt.Errorf("%s has no waves of 32 lanes", name)
	}
	return target, nil
}

// Compare judges a function of one file against its namesake in another.
func (r *Runner) Compare(ctx context.Context, before *machine.File, f *machine.Func, after *machine.File) (o Outcome, err error) {
	o = Outcome{Func: f, Before: before, After: after}
	o.Ruling, err = r.rule(ctx, before, f, after, result.Ruling{})
	return o, err
}

// rule tries as many inputs as the work allows, or else those that an earlier ruling took. It then gives up at twice that
// one's work, since half of a change may leave a loop without an end.
func (r *Runner) rule(ctx context.Context, before *machine.File, f *machine.Func, after *machine.File, earlier result.Ruling) (result.Ruling, error) {
	twin := after.Func(f.Name)
	target, err := r.Target(before, f)
	switch {
	case err != nil:
		return Unsupported(err.Error()), nil
	case twin == nil && r.Tools != nil:
		return Unsupported("the output cannot be read, or lacks the function"), nil
	case twin == nil:
		return Unsupported("it has no namesake after the pass"), nil
	}
	if problem := cmp.Or(f.Malformed, twin.Malformed); problem != nil {
		return Unsupported(problem.Reason), nil //nolint:nilerr // It costs one function, not the run.
	}
	old, fresh := f.Lines(), twin.Lines()
	t := &trial.Pass{
		Name: f.Name, Func: launchable(before, f), Release: r.release(), Waits: r.waits(old, fresh), Fragment: f.Unnamed,
		Work: r.Work, Inputs: earlier.Tried, MostWork: 2 * earlier.Work,
	}
	same, sameValues := machine.SameLines(old, fresh, true), machine.SameLines(old, fresh, false)
	if same && t.Waits != trial.NewWaits {
		return result.Ruling{Verdict: result.Unchanged}, nil
	}
	ruling, err := r.run(ctx, t, target, before, after)
	switch {
	case same && !ruling.Verdict.Fails(true):
		ruling = result.Ruling{Verdict: result.Unchanged}
	case sameValues && !ruling.Verdict.Judged() && t.Waits != trial.NewWaits:
		ruling = result.Ruling{Verdict: result.Agrees, Notes: []string{"it differs only in instructions that leave all values alone"}}
	}
	return ruling, err
}

func (r *Runner) run(ctx context.Context, t *trial.Pass, target prog.Target, before, after *machine.File) (ruling result.Ruling, err error) {
	options := machine.Options{Target: target, Release: t.Release, Alone: t.Func == nil, Later: after}
	if t.Before, err = before.Link(before.Func(t.Name), options); err != nil {
		return Unsupported(err.Error()), nil
	}
	options.Rewritten = true
	if t.After, err = after.Link(after.Func(t.Name), options); err != nil {
		return Unsupported("in the output, " + err.Error()), nil //nolint:nilerr // It costs one function, not the run.
	}
	return r.Judge.JudgePass(ctx, t)
}

func (r *Runner) release() int {
	if r.Tools != nil {
		return r.Tools.Release()
	}
	return r.Release
}

// launchable returns the IR that a function was compiled from. A test's stand-in, which only returns, says nothing of its inputs.
func launchable(file *machine.File, f *machine.Func) *module.Func {
	if own := file.IRFunc(f); own != nil && f.FromLLC() && len(own.Blocks) > 0 && len(own.Blocks)+len(own.Blocks[0].Insts) > 2 {
		return own
	}
	return nil
}

// afterWaits holds the passes that run once the waits are in place.
var afterWaits = strings.Fields(`si-mode-register si-insert-hard-clauses si-late-branch-lowering amdgpu-set-wave-priority si-pre-emit-peephole
	post-RA-hazard-rec amdgpu-wait-sgpr-hazards amdgpu-insert-delay-alu branch-relaxation`)

// softWaitsSince is the release from which no earlier pass than si-insert-waitcnts makes waits that must stay.
const softWaitsSince = 18

// waits says what the output must wait for. If the pass is not known, the change shows whether it is si-insert-waitcnts.
func (r *Runner) waits(before, after []machine.Line) trial.Waits {
	count := func(lines []machine.Line) (hard, soft int) {
		for _, l := range lines {
			switch opcode, isSoft := strings.CutSuffix(l.Opcode, "_soft"); {
			case isSoft:
				soft++
			case slices.Contains([]string{"S_WAITCNT", "S_WAIT_LOADCNT", "S_WAIT_DSCNT", "S_WAIT_KMCNT", "S_WAIT_LOADCNT_DSCNT"}, opcode):
				hard++
			}
		}
		return hard, soft
	}
	had, _ := count(before)
	has, soft := count(after)
	switch passes := strings.Split(r.Pass, ","); {
	case slices.Contains(passes, "si-insert-waitcnts"),
		r.Pass == "" && r.release() >= softWaitsSince && had == 0 && has > 0 && soft == 0:
		return trial.NewWaits
	case slices.Contains(afterWaits, passes[0]), r.Pass == "" && had > 0:
		return trial.KeptWaits
	}
	return trial.NoWaits
}
