// Package batch compiles and judges many small modules with one run of llc. A case that stops llc costs that case alone.
package batch

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/code"
	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/internal/prog/trial"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/syntax"
	"github.com/difftest/difftest/oracle"
)

// Setting is how cases are compiled.
type Setting struct {
	Build  syntax.Build
	Target prog.Target
}

// Equal reports whether llc gets the same arguments under both.
func (s Setting) Equal(other Setting) bool {
	return slices.Equal(s.Build.LLCArgs(), other.Build.LLCArgs())
}

// IsGlobalISel reports which of the two selectors is used.
func (s Setting) IsGlobalISel() bool { return strings.HasSuffix(s.Build.Codegen, "-gisel") }

// IsUnoptimised reports whether the level is O0.
func (s Setting) IsUnoptimised() bool { return strings.HasPrefix(s.Build.Codegen, "O0") }

// LetsFallBack reports whether the flags have GlobalISel leave what it declines to SelectionDAG.
func (s Setting) LetsFallBack() bool {
	return slices.Contains(s.Build.Flags, "-global-isel-abort=0") || slices.Contains(s.Build.Flags, "-global-isel-abort=2")
}

// FallingBack returns a setting of GlobalISel that LetsFallBack.
func (s Setting) FallingBack() Setting {
	if !s.LetsFallBack() {
		s.Build.Flags = append(slices.Clone(s.Build.Flags), "-global-isel-abort=2")
	}
	return s
}

// WithOtherSelector returns the setting with GlobalISel in the place of SelectionDAG, or the reverse.
func (s Setting) WithOtherSelector() Setting {
	level, global := strings.CutSuffix(s.Build.Codegen, "-gisel")
	if s.Build.Codegen = level; !global {
		s.Build.Codegen += "-gisel"
	}
	return s
}

// Case is a module whose first entry is judged.
type Case struct {
	Text string
	// Meaning, if set, is a module that computes the same. Its IR is run in the place of Text's, so the inputs are its own.
	Meaning string
	// Work, Inputs and Launch are as in a trial.
	Work, Inputs int
	Launch       trial.Launch
	// Risky has the case compiled ahead of the others, so that little work is lost if it stops llc.
	Risky bool
}

// Outcome is what became of a case.
type Outcome struct {
	result.Ruling
	// Mnemonics are those of its code, sorted. Listing is the code, if the verdict is one that makes a finding.
	Mnemonics []string
	Listing   string
	// Message is what llc said if it failed.
	Message string
	// Refused is set if the tool declined the case, and so did not run all its passes.
	Refused bool
	// FellBack is set if GlobalISel left the case to SelectionDAG. It is then unsupported, unless the runner MayFallBack.
	FellBack bool
}

// Runner builds with one LLVM. It is not safe for concurrent use, since its judge is not.
type Runner struct {
	Tools       *llvm.Toolchain
	Judge       *oracle.ProgramJudge
	MayFallBack bool
	// Impatient gives up soon on a case that seems to hang. Its timeouts are no findings.
	Impatient bool
	// InHand, if set, is told the text of each case before it is judged.
	InHand func(text string)
}

// Run returns an outcome for each case. The error is for a tool that cannot be run, a bad launch, or the end of ctx.
func (r Runner) Run(ctx context.Context, s Setting, cases []Case) ([]Outcome, error) {
	b := &batch{Runner: r, Setting: s, cases: cases, outcomes: make([]Outcome, len(cases))}
	if s.IsGlobalISel() { // It declines many functions, and would stop at each.
		b.Setting = s.FallingBack()
	}
	var risky, others []int
	for i, c := range cases {
		switch {
		case !CanJoin(c.Text):
			if err := b.solve(ctx, []int{i}); err != nil {
				return nil, err
			}
		case c.Risky:
			risky = append(risky, i)
		default:
			others = append(others, i)
		}
	}
	return b.outcomes, b.solve(ctx, slices.Concat(risky, others))
}

type batch struct {
	Runner
	Setting
	cases    []Case
	outcomes []Outcome
}

// solve gives outcomes to some of the cases.
func (b *batch) solve(ctx context.Context, members []int) error {
	if len(members) == 0 {
		return nil
	}
	text := joinInOrder(members, func(i int) string { return b.cases[i].Text })
	build := b.Build
	if len(members) > 2 { // llc then names each function whose frame it has laid out.
		build.Flags = append(slices.Clone(build.Flags), "-pass-remarks-analysis=prologepilog")
	}
	built, err := b.compile(ctx, build, text, len(members))
	if err != nil {
		return err
	}
	if built.Status == llvm.Done {
		err := b.judge(ctx, members, text, built)
		unreadable, is := errors.AsType[unreadableError](err)
		if !is {
			return err
		}
		built.Status, built.Reason, built.Log = llvm.Unreadable, unreadable.Error(), ""
	}
	guilty := members[0]
	if len(members) > 1 {
		guilty = named(aside.ReplaceAllString(built.Log, ""))
	}
	at := slices.Index(members, guilty)
	if at >= 0 && len(members) > 1 && isDoubtful(built) {
		return b.solveApart(ctx, members[at:at+1], slices.Concat(members[:at], members[at+1:]))
	}
	if last := slices.Index(members, lastLaidOut(built.Log)); at < 0 && last >= 0 && len(members) > 2 {
		end := min(last+2, len(members)) // It stopped in that one, or in the next.
		return b.solveApart(ctx, members[last:end], slices.Concat(members[:last], members[end:]))
	}
	if at < 0 {
		return b.solveApart(ctx, members[:len(members)/2], members[len(members)/2:])
	}
	b.outcomes[guilty] = failed(built)
	b.outcomes[guilty].FellBack = b.MayFallBack && fallenBack(built.Log, members)[guilty]
	// Those before it are likely to compile. Many of them are not put at risk again.
	if at >= worthAProcess {
		return b.solveApart(ctx, members[:at], members[at+1:])
	}
	return b.solve(ctx, slices.Concat(members[:at], members[at+1:]))
}

// isDoubtful reports whether the case that llc names may only have been last in a slow batch, come after one that spoilt
// the heap, or not be that of its first error.
func isDoubtful(built llvm.Built) bool {
	return built.Status == llvm.TimedOut || built.InHeap || strings.Contains("\n"+built.Log, "\nerror: ")
}

func (b *batch) compile(ctx context.Context, build syntax.Build, text []byte, cases int) (llvm.Built, error) {
	if build.Codegen == "" {
		return b.Tools.Optimise(ctx, build, text)
	}
	return b.Tools.CompileCases(ctx, build, text, cases, b.Impatient)
}

// worthAProcess is how many cases take about as long to compile as the tools take to start, several times over.
const worthAProcess = 48

func (b *batch) solveApart(ctx context.Context, first, second []int) error {
	if err := b.solve(ctx, first); err != nil {
		return err
	}
	return b.solve(ctx, second)
}

// unreadableError is an input or an output that llc takes and we do not.
type unreadableError struct{ error }

func (b *batch) read(ctx context.Context, text, object []byte) (*module.Module, *code.Object, error) {
	m, err := b.Build.ReadModule("case", text)
	if err != nil {
		return nil, nil, unreadableError{err}
	}
	o, err := b.Tools.ReadObject(ctx, object, b.Target)
	if _, missing := errors.AsType[*llvm.ToolError](err); err != nil && !missing && ctx.Err() == nil {
		err = unreadableError{err}
	}
	return m, o, err
}

func (b *batch) judge(ctx context.Context, members []int, text []byte, built llvm.Built) error {
	if b.Build.Codegen == "" {
		return b.judgeRewritten(ctx, members, text, built)
	}
	m, object, err := b.read(ctx, text, built.Output)
	if err != nil {
		return err
	}
	entries, fellBack := entriesOf(m, members), fallenBack(built.Log, members)
	for _, i := range members {
		o := &b.outcomes[i]
		switch o.FellBack = fellBack[i]; {
		case entries[i] == nil:
			o.Verdict, o.Reason = result.Unsupported, "it defines no function that is visible outside it"
		case o.FellBack && !b.MayFallBack:
			o.Verdict, o.Reason = result.Unsupported, "GlobalISel declines it"
		default:
			if err := b.rule(ctx, i, entries[i], len(members) > 1, object); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *batch) rule(ctx context.Context, i int, entry *module.Func, renamed bool, object *code.Object) (err error) {
	c, o := &b.cases[i], &b.outcomes[i]
	if b.InHand != nil {
		b.InHand(c.Text)
	}
	t := &trial.Trial{Object: object, Target: b.Target, Release: b.Tools.Release(), Unoptimised: b.IsUnoptimised(), Launch: c.Launch, Work: c.Work, Inputs: c.Inputs}
	if t.Func, err = b.meant(i, entry, renamed); err != nil {
		return err
	}
	if o.Ruling, err = b.Judge.Judge(ctx, t); err != nil {
		return err
	}
	var names []string
	for _, g := range module.Reachable(entry) {
		if g.Func != nil && g.Func.Defined {
			names = append(names, g.Name)
		}
	}
	if o.Mnemonics, o.Reason = Mnemonics(object, entry), withoutPrefixes(o.Reason); o.Verdict.Fails(true) {
		o.Listing = withoutPrefixes(object.Listing(names...))
	}
	return nil
}

// meant returns the IR that case i is judged against.
func (b *batch) meant(i int, f *module.Func, renamed bool) (*module.Func, error) {
	meaning := b.cases[i].Meaning
	if meaning == "" {
		return f, nil
	}
	if renamed {
		meaning = withPrefix(meaning, i)
	}
	m, err := b.Build.ReadModule("case", []byte(meaning))
	if err != nil {
		return nil, err
	}
	return m.Func(f.Name), nil
}

// Mnemonics returns those in the code of a function and of all that it may call, sorted.
func Mnemonics(object *code.Object, f *module.Func) (list []string) {
	for _, g := range module.Reachable(f) {
		if g.Func != nil && g.Func.Defined {
			list = appendMnemonics(list, object.Body(g.Name))
		}
	}
	slices.Sort(list)
	return slices.Compact(list)
}

// appendMnemonics keeps _sdwa and _dpp, and leaves out what says only how long the encoding is.
func appendMnemonics(list []string, body []code.Inst) []string {
	for i := range body {
		for half := range strings.SplitSeq(body[i].Text, " :: ") {
			name, _, _ := strings.Cut(half, " ")
			list = append(list, strings.Replace(strings.Replace(strings.TrimSuffix(name, "_e32"), "_e64", "", 1), "v_dual_", "v_", 1))
		}
	}
	return list
}
