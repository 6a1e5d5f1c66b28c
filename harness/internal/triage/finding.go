package triage

import (
	"cmp"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/record"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/syntax"
	"github.com/difftest/difftest/oracle"
)

// count returns the part of a finding that costs nothing.
func (t *Triage) count(g *group, cases []Case) Finding {
	c := cases[g.members[0]]
	f := Finding{Cases: g.members, Finding: result.Finding{
		Verdict: g.verdict(), Hits: len(g.members),
		Case: c.Index, Location: c.Location, Pass: c.Before.Pass, Language: c.Before.Lang.String(), Family: c.Before.Family,
	}}
	if g.record != nil {
		g.record.Name(&f.Finding)
		return f
	}
	f.ID, f.Title = t.idOf(g), cmp.Or(g.title, g.cause.Title())
	f.Reach = g.reach
	f.AddPatterns(record.Strings(record.Merge(g.patterns)))
	var ids []string
	for _, id := range g.firstIDs {
		ids = append(ids, t.options.Records.Apart(id))
	}
	f.SetFirstIDs(ids)
	return f
}

// show adds the programs and the evidence. c is the case that g was reduced from.
func (t *Triage) show(f *Finding, judge *oracle.Judge, g *group, c Case) {
	before, after := g.trial.Before.Clone(), g.trial.Output.After
	f.Func, f.CPU, f.Command = before, before.Target.CPU.String(), t.subject.Command(before)
	f.Before, f.Message = t.file(before), g.trial.Output.Message
	if f.Reduced = g.reduced; f.Reduced {
		f.Original = t.file(c.Before)
	}
	if after != nil {
		after = after.Clone()
		after.Name = before.Name
		f.After = t.file(after)
	}
	if after != nil && !g.trial.Output.Settled {
		_, f.Evidence = judge.Explain(before, after)
		nameInstructions(f.Values, before, after)
	}
	if f.Reason == "" && f.Verdict != result.Licensed {
		f.Reason = g.trial.Reason()
	}
	t.markShown(f.ID, f.Case)
}

// file prints f with a RUN line, which also tells `difftest check` the pass and the processor.
func (t *Triage) file(f *prog.Func) string {
	release := t.subject.Release()
	return syntax.RunLine(f, release) + "\n" + syntax.DialectLine(f, release) + string(syntax.Print([]*prog.Func{f}, release))
}

func nameInstructions(values []result.Value, before, after *prog.Func) {
	for i := range values {
		v, f := &values[i], before
		if v.Side == result.After {
			f = after
		}
		if v.Instruction == "" && v.Index >= 0 && v.Index < len(f.Insts) {
			v.Instruction = syntax.Inst(f, v.Index)
		}
	}
}
