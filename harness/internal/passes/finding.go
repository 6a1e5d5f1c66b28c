package passes

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/difftest/difftest/harness/internal/blame"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/syntax/machine"
)

// Finding explains an outcome whose verdict needs it. Its place and its subject are for the caller to fill in.
func (r *Runner) Finding(ctx context.Context, o Outcome) (*result.Finding, error) {
	target, _ := r.Target(o.Before, o.Func) // llc may fail on a processor that is not modelled.
	f := &result.Finding{
		Verdict: o.Verdict, Hits: 1, Pass: cmp.Or(r.Pass, blame.Unknown), CPU: cmp.Or(target.CPU.String(), r.CPU), Language: "mir",
		Evidence: o.Evidence, Message: o.Message, Title: o.Reason, Before: string(o.Before.Extract(o.Func)),
	}
	if r.Tools != nil {
		f.Before, f.Command = r.WithRunLine([]byte(f.Before)), r.Command(r.Tools.LLC)
	}
	if o.After != nil {
		twin := o.After.Func(o.Func.Name)
		edits, err := blame.Cut(machine.Edits(o.Func.Lines(), twin.Lines()), func(edits []machine.Edit) (bool, error) {
			again, err := r.rule(ctx, o.Before, o.Func, o.After.Edited(o.Func, edits), o.Ruling)
			return blame.FailAlike(o.Ruling, again), err
		})
		if err != nil {
			return nil, err
		}
		if f.After, f.Change = string(o.After.Extract(twin)), machine.Show(edits, blame.MostLines); o.Verdict == result.Miscompile {
			f.Title = o.Fault + " where " + summary(edits)
		}
	}
	f.ID = result.IDOf("machine pass", f.Verdict.String(), f.Pass, f.Title)
	return f, nil
}

// summary names the opcodes of a change, so that functions in which a pass goes wrong in one way share a finding.
func summary(edits []machine.Edit) string {
	var old, fresh []machine.Line
	for _, e := range edits {
		old, fresh = append(old, e.Old...), append(fresh, e.New...)
	}
	opcodes := func(lines []machine.Line) string {
		const shown = 3
		var names []string
		for _, l := range lines {
			names = append(names, cmp.Or(l.Opcode, "a block"))
		}
		if names = slices.Compact(slices.Sorted(slices.Values(names))); len(names) > shown {
			names = append(names[:shown], "more")
		}
		return cmp.Or(strings.Join(names, ", "), "nothing")
	}
	return opcodes(old) + " becomes " + opcodes(fresh)
}
