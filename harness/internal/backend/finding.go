package backend

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/difftest/difftest/harness/internal/batch"
	"github.com/difftest/difftest/harness/internal/blame"
	"github.com/difftest/difftest/harness/internal/sift"
	"github.com/difftest/difftest/harness/internal/subject"
	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/internal/prog/trial"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/syntax"
	"github.com/difftest/difftest/internal/syntax/source"
	"github.com/difftest/difftest/oracle"
)

// examination is the work on one function.
type examination struct {
	*Runner
	judge *oracle.ProgramJudge
	unit  Unit
	f     *module.Func
	// inputs, once a miscompile has been seen, is how many it took.
	inputs int
}

func (c *examination) trial(p product) (t *trial.Trial, problem string) {
	u := &c.unit
	t = &trial.Trial{
		Func: c.f, Object: p.object, Target: u.Target, Release: cmp.Or(u.given, c.Tools.Release()),
		Unoptimised: batch.Setting{Build: u.Build}.IsUnoptimised(),
		Launch:      c.Launch, Sharing: len(u.Module.Entries()), Inputs: c.inputs,
	}
	if p.rewritten != nil {
		if t.Rewritten = p.rewritten.Func(c.f.Name); t.Rewritten == nil || !t.Rewritten.Defined {
			return nil, "opt has removed it"
		}
	}
	return t, ""
}

func (c *examination) rule(ctx context.Context, p product) (result.Ruling, error) {
	if p.Status != llvm.Done {
		return result.Ruling{Verdict: subject.VerdictOf(p.Status), Evidence: result.Evidence{Reason: p.Reason}}, nil
	}
	t, problem := c.trial(p)
	if problem != "" {
		return result.Ruling{Verdict: result.Unsupported, Evidence: result.Evidence{Reason: problem}}, nil
	}
	return c.judge.Judge(ctx, t)
}

func (u *Unit) outcome(f *module.Func, ruling result.Ruling) Outcome {
	o := Outcome{Function: result.Function{
		Location: result.Location{File: u.File, Line: f.Line, Function: f.Name}, Verdict: ruling.Verdict,
		Pass: u.Build.Pipeline, Codegen: u.Build.Codegen, CPU: u.Build.CPU, Note: strings.Join(ruling.Notes, "; "),
	}}
	if u.Target.CPU != 0 {
		o.CPU = u.Target.String()
	}
	if !ruling.Verdict.Judged() {
		o.Reason = ruling.Reason
	}
	return o
}

func (c *examination) run(ctx context.Context, p product) (Outcome, error) {
	ruling, err := c.rule(ctx, p)
	outcome := c.unit.outcome(c.f, ruling)
	if err != nil || !ruling.Verdict.Fails(true) {
		return outcome, err
	}
	u := &c.unit
	shown, sifts := u.Module.Extract(c.f), u.given == 0 && c.Sifter != nil
	if sifts && ruling.Verdict.Fails(false) {
		c.inputs = ruling.Tried
		if shown, p, err = c.alone(ctx, shown, p, &ruling); err != nil {
			return outcome, err
		}
	}
	if outcome.show(c.finding(ruling, blame.Unknown, shown, p)); !sifts {
		return outcome, nil
	}
	outcome.sifter, outcome.failure = c.Sifter, &sift.Case{
		Setting: batch.Setting{Build: u.Build, Target: u.Target}, Text: string(shown), Function: c.f.Name, Launch: c.Launch,
		Outcome: batch.Outcome{Ruling: ruling, Listing: outcome.Found.After, Message: p.Message},
	}
	if p.object != nil {
		outcome.failure.Outcome.Mnemonics = batch.Mnemonics(p.object, c.f)
	}
	// The hashed id has the pass that bisection names. That takes many runs, and is of no use beside a record.
	hash := func() error {
		if !ruling.Verdict.Fails(false) || ruling.Verdict == result.Timeout {
			return nil
		}
		pass, err := blame.Bisect(ctx, c.Tools, u.Build, shown, c.answer(ctx, ruling.Verdict))
		outcome.show(c.finding(ruling, pass, shown, p))
		return err
	}
	if c.SiftsLater {
		err = hash()
	} else {
		err = outcome.sift(ctx, c.judge, hash)
	}
	return outcome, err
}

func (o *Outcome) show(f *result.Finding) { f.Location, o.Found, o.Finding = o.Location, f, f.ID }

// Sift blames the outcome's finding, and as the sifter's options say reduces it and names it by its bug.
func (o *Outcome) Sift(ctx context.Context, judge *oracle.ProgramJudge) error {
	return o.sift(ctx, judge, func() error { return nil })
}

// sift has hash give the outcome's finding its id, unless a record does.
func (o *Outcome) sift(ctx context.Context, judge *oracle.ProgramJudge, hash func() error) error {
	if o.failure == nil {
		return nil
	}
	f, err := o.sifter.Examine(ctx, judge, *o.failure)
	if err == nil && !f.Recorded {
		err = hash()
	}
	switch {
	case err != nil:
		return err
	case !f.Reduced && !f.Recorded:
		f.ID, f.Title = o.Found.ID, o.Found.Title
	case !f.Recorded:
		f.SetFirstIDs([]string{o.Found.ID})
	}
	o.show(&f)
	return nil
}

// alone builds the function without its neighbours, and returns that if it fails in the same way.
func (c *examination) alone(ctx context.Context, extract []byte, p product, ruling *result.Ruling) ([]byte, product, error) {
	together := text(c.unit.Module, c.unit.Funcs)
	if len(c.unit.Funcs) == 1 {
		return together, p, nil
	}
	own, err := c.build(ctx, c.unit, extract)
	if err != nil {
		return nil, p, err
	}
	again, err := c.rule(ctx, own)
	if err != nil || again.Verdict != ruling.Verdict {
		return together, p, err
	}
	*ruling = again
	return extract, own, nil
}

// answer says whether a tool's output fails as the finding does.
func (c *examination) answer(ctx context.Context, verdict result.Verdict) func(llvm.Built) (blame.Answer, error) {
	return func(built llvm.Built) (blame.Answer, error) {
		if verdict != result.Miscompile && built.Status == llvm.Done {
			return blame.Right, nil
		}
		p, err := c.read(ctx, c.unit, built)
		if err != nil {
			return blame.NoAnswer, err
		}
		switch ruling, err := c.rule(ctx, p); {
		case ruling.Verdict == verdict:
			return blame.Wrong, err
		case ruling.Verdict.Judged() && !ruling.Verdict.Fails(false):
			return blame.Right, err
		default:
			return blame.NoAnswer, err
		}
	}
}

func (c *examination) finding(ruling result.Ruling, pass string, before []byte, p product) *result.Finding {
	u := &c.unit
	f := &result.Finding{
		Verdict: ruling.Verdict, Hits: 1, Pass: pass, CPU: u.Target.CPU.String(), Codegen: u.Build.Codegen, Language: "ir",
		Evidence: ruling.Evidence, Message: p.Message, Title: cmp.Or(strings.Join(ruling.Licences, ", "), ruling.Reason),
	}
	var names, sources []string
	for _, g := range module.Reachable(c.f) {
		names, sources = append(names, g.Name), append(sources, u.Module.Source(g))
	}
	if u.given != 0 {
		f.Before = strings.TrimSpace(string(source.AppendWithoutComments(nil, before))) + "\n"
	} else {
		f.Before, f.Command, f.BuildArgs = syntax.WithRunLine(u.Build.Command("opt", "llc"), before), u.Build.Command(c.Tools.Opt, c.Tools.LLC), u.Build.CheckArgs()
	}
	switch {
	case p.object != nil:
		f.After = p.object.Listing(names...)
	case p.rewritten != nil && p.rewritten.Func(c.f.Name) != nil:
		f.After = syntax.WithRunLine(u.Build.Command("opt", "llc"), p.rewritten.Extract(p.rewritten.Func(c.f.Name)))
	}
	// Known lists hold these ids, so what they hash is frozen. A reduced finding has its own, and this one as an alias.
	identity := []string{"whole program", f.Verdict.String(), f.Title}
	if f.Verdict.Fails(false) {
		code := strings.Fields(string(source.AppendWithoutComments(nil, []byte(strings.Join(sources, "\n")))))
		identity = slices.Concat(identity[:2], []string{pass, ruling.Fault}, code)
		f.Title = cmp.Or(ruling.Fault, ruling.Reason) + " in @" + c.f.Name
	}
	f.ID = result.IDOf(identity...)
	return f
}
