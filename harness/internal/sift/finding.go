package sift

import (
	"cmp"
	"slices"

	"github.com/difftest/difftest/harness/internal/blame"
	"github.com/difftest/difftest/harness/internal/trigger"
	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/record"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/syntax"
)

// AsItCame returns the finding that shows a failure without running any tool. Its id says only how the case fails.
func (s *Sifter) AsItCame(c Case) result.Finding {
	o, run := c.Outcome, c.Build.Command("opt", "llc")
	f := result.Finding{
		Verdict: o.Verdict, Hits: 1, Pass: blame.Unknown, CPU: c.Target.CPU.String(), Codegen: c.Build.Codegen, Language: "ir",
		Family: c.Family, Case: c.Index, Evidence: o.Evidence, Message: o.Message, Title: reasonOf(o),
		Before: syntax.WithRunLine(run, []byte(c.Text)), After: o.Listing,
		Command: c.Build.Command(s.tools.Opt, s.tools.LLC), BuildArgs: c.Build.CheckArgs(),
	}
	if f.Codegen == "" && f.After != "" {
		f.After = syntax.WithRunLine(run, []byte(f.After))
	}
	if f.ID = result.IDOf("whole program", f.Verdict.String(), f.Title); f.Verdict.Fails(false) {
		family := c.Family
		if f.Verdict == result.Timeout { // A hang is not reduced, and would get a row in every family.
			family = ""
		}
		f.ID, f.Reach = result.IDOf(f.ID, family, trigger.Via(c.Build)), result.FromIR
	}
	f.ID = s.options.Records.Apart(f.ID)
	return f
}

// finding returns that of one suspect. seen holds the ids of the earlier ones.
func (g *sifting) finding(one *suspect, seen map[string]bool) (result.Finding, error) {
	f := g.AsItCame(one.Case)
	b := one.bug
	if b == nil || b.isNew && !g.options.Reduce {
		return f, nil
	}
	isNews := !seen[b.ID] && g.isNews(b.ID, one.Index)
	seen[b.ID] = true
	e := one.example
	if isNews && e == nil && g.showsReduced(b) {
		others := slices.DeleteFunc(slices.Clone(g.inPlay), func(r rule) bool { return r.bug == b })
		own, noOther := slices.DeleteFunc(slices.Clone(g.inPlay), func(r rule) bool { return r.bug != b }), one.stripped.bringsNoOther(others)
		var err error
		if e, err = g.reduce(one.stripped, func(p *program) bool { return len(p.matches(own)) > 0 && noOther(p) }); err != nil {
			return f, err
		}
		if e != nil && !slices.ContainsFunc(own, e.mayBeOf) { // It has strayed to another bug.
			e = nil
		}
	}
	switch {
	case !isNews:
		f = result.Finding{Verdict: f.Verdict, Hits: 1, Codegen: f.Codegen, Language: f.Language, Family: f.Family, Case: f.Case, Reach: f.Reach}
	case e != nil && g.options.Reduce:
		var err error
		if f, err = g.show(one.Case, e); err != nil {
			return f, err
		}
	}
	if b.isNew {
		f.ID, f.Title, f.Patterns = b.ID, b.Title, record.Strings(b.Patterns)
		return f, nil
	}
	if b.Name(&f); !f.Reduced {
		f.Pass = one.pass
	}
	f.Reach = result.FromIR
	return f, nil
}

// show returns the finding of a failure with its reduced example.
func (g *sifting) show(c Case, e *example) (f result.Finding, err error) {
	original := g.AsItCame(c).Before
	c.Text = e.Text
	if c.Outcome, err = g.inOneItem(e.program); err != nil {
		return f, err
	}
	f = g.AsItCame(c)
	if f.Reduced, f.Original = true, original; f.Codegen != "" && f.After != "" {
		printed, err := g.tools.Print(g.ctx, c.Build, []byte(e.Text))
		if err != nil {
			return f, err
		}
		f.Assembly = llvm.CodeIn(printed.Output)
	}
	err = e.showIn(&f)
	return f, err
}

// newBug describes what no record explains, and has the remaining suspects tried for it.
func (g *sifting) newBug(e *example) (*bug, error) {
	verdict, reason := e.outcome.Verdict, reasonOf(e.outcome)
	b := &bug{Record: &record.Record{ID: g.options.Records.Apart(result.IDOf("whole program", verdict.String(), reason)), Title: reason}, isNew: true}
	if !verdict.Fails(false) || verdict == result.Timeout {
		return b, nil
	}
	facts := e.facts()
	experiments := facts.Experiments()
	programs := make([]*program, len(experiments))
	for i, x := range experiments {
		programs[i] = e.edited(x.Module, x.Same)
	}
	if err := g.run(programs...); err != nil {
		return nil, err
	}
	for i, x := range experiments {
		x.Cures, x.Code = programs[i].cures(e.program), trigger.CodeOf(programs[i].outcome.Mnemonics, "")
	}
	d := facts.Describe(experiments)
	identity := []string{"back end", verdict.String(), record.PassName(e.pass), reason}
	// Any other reason, and the pass of a crash, say more than the instructions that happen to be left.
	if reason == result.WrongValue {
		identity = append(identity, d.Key)
	}
	b.ID, b.Title = g.options.Records.Apart(result.IDOf(identity...)), title(d, verdict, reason, e.Build)
	if p := d.Pattern; len(p.Of) > 0 {
		p.Pass, p.Verdicts, p.Message = record.PassName(e.pass), []result.Verdict{verdict}, reason
		b.Patterns = []record.Pattern{p}
		g.inPlay = append(g.inPlay, rule{b, &b.Patterns[0]})
	}
	return b, nil
}

func title(d trigger.Description, verdict result.Verdict, reason string, b syntax.Build) string {
	subject := d.Subject
	if d.Becomes != "" {
		subject += " becomes " + d.Becomes + " and"
	}
	switch {
	case verdict == result.Crash:
		return subject + " crashes " + cmp.Or(map[string]string{"": "opt"}[b.Codegen], "llc") + ": " + reason
	case verdict == result.Invalid:
		return subject + " gives invalid code: " + reason
	case reason == result.WrongValue:
		return subject + " gives " + reason
	}
	return subject + " leads to " + reason
}
