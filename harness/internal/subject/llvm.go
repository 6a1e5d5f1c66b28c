package subject

import (
	"context"
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/verify"
	"github.com/difftest/difftest/internal/result"
)

// Build is a build of LLVM as a subject.
type Build struct {
	Tools *llvm.Toolchain
	name  string
}

// LLVM returns the subject for a build, named by its version.
func LLVM(tools *llvm.Toolchain) *Build { return &Build{tools, "llvm-" + tools.Version} }

// Baseline returns the subject for the build that others are compared with.
func Baseline(tools *llvm.Toolchain) *Build {
	return &Build{tools, result.BaselinePrefix + tools.Version}
}

// Builds returns a subject for each build. Builds of one version are told apart by a number: llvm-22.1.8#2.
func Builds(all []*llvm.Toolchain) []*Build {
	builds := make([]*Build, len(all))
	seen := map[string]int{}
	for i, tools := range all {
		builds[i] = LLVM(tools)
		if seen[tools.Version]++; seen[tools.Version] > 1 {
			builds[i].name += "#" + strconv.Itoa(seen[tools.Version])
		}
	}
	return builds
}

// Name implements Subject.
func (b *Build) Name() string { return b.name }

// Release implements Subject.
func (b *Build) Release() int { return b.Tools.Release() }

// Args implements Subject.
func (b *Build) Args() []string { return b.Tools.Args }

// Command implements Subject.
func (b *Build) Command(f *prog.Func) string { return b.Tools.Command(f.Setting) }

// Rewrite implements Subject.
func (b *Build) Rewrite(ctx context.Context, cases []*prog.Func) ([]Output, error) {
	results, err := b.Tools.Run(ctx, cases)
	return outputs(cases, results), err
}

// RewritePacked implements Subject.
func (b *Build) RewritePacked(ctx context.Context, cases []*prog.Func) ([]Output, error) {
	results, err := b.Tools.RunPacked(ctx, cases, new(prog.Arena))
	return outputs(cases, results), err
}

// FirstFailure implements Subject.
func (b *Build) FirstFailure(ctx context.Context, cases []*prog.Func) (int, Output, error) {
	i, r, err := b.Tools.FirstFailure(ctx, cases)
	if i < 0 || err != nil {
		return -1, Output{}, err
	}
	return i, output(cases[i], r), nil
}

var verdicts = [...]result.Verdict{
	llvm.Rejected: result.Unsupported, llvm.Unreadable: result.Unsupported, llvm.NotRun: result.Unsupported,
	llvm.Invalid: result.Invalid, llvm.Crashed: result.Crash, llvm.TimedOut: result.Timeout,
}

// VerdictOf returns the verdict on a case for which a tool gave no output to judge.
func VerdictOf(status llvm.Status) result.Verdict { return verdicts[status] }

func outputs(cases []*prog.Func, results []llvm.Result) []Output {
	outs := make([]Output, len(results))
	for i, r := range results {
		outs[i] = output(cases[i], r)
	}
	return outs
}

// tiedApart is the verifier's complaint about SSA form in a function that it takes to be past two-address rewriting. The
// reader of MIR infers that from a tied physical register, and no pass is to blame.
const tiedApart = "Two-address instruction operands must be identical"

func output(before *prog.Func, r llvm.Result) Output {
	if r.Reason == tiedApart && !before.Allocated {
		return unsupported("llc takes a tied physical register to mean that the function has left SSA form")
	}
	if r.Status == llvm.Done {
		out := encodable(before, r.After)
		out.Packed = r.Packed
		return out
	}
	return Output{
		After: r.After, Settled: true, Verdict: verdicts[r.Status],
		Reason: r.Reason, Message: r.Message, Rejected: r.Status == llvm.Rejected,
	}
}

// encodable condemns an output for which no machine code exists. Older verifiers let some of those pass.
func encodable(before, after *prog.Func) Output {
	if reason := unencodable(after); reason != "" && unencodable(before) == "" {
		if before.Features != prog.RealHalves && strings.Contains(before.Features, "+") { // it may be one of these that allows it
			return Output{Settled: true, Verdict: result.Unsupported, Reason: "the output needs more than the processor has without " + before.Features}
		}
		return Output{After: after, Settled: true, Verdict: result.Invalid, Reason: reason}
	}
	return Output{After: after}
}

func unencodable(f *prog.Func) string {
	if f.Lang == prog.MIR {
		for i := range f.Insts {
			if reason := verify.Unencodable(f, &f.Insts[i]); reason != "" {
				return reason
			}
		}
	}
	return ""
}
