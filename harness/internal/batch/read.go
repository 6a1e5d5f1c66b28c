package batch

import (
	"context"
	"errors"
	"slices"

	"github.com/difftest/difftest/harness/internal/subject"
	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/prog/trial"
	"github.com/difftest/difftest/internal/result"
)

// Read judges what a tool has already made of one case.
func (r Runner) Read(ctx context.Context, s Setting, c Case, built llvm.Built) (Outcome, error) {
	if built.Status != llvm.Done {
		return failed(built), nil
	}
	b := &batch{Runner: r, Setting: s, cases: []Case{c}, outcomes: make([]Outcome, 1)}
	err := b.judge(ctx, []int{0}, []byte(c.Text), built)
	if unreadable, is := errors.AsType[unreadableError](err); is {
		built.Status, built.Reason = llvm.Unreadable, unreadable.Error()
		return failed(built), nil
	}
	return b.outcomes[0], err
}

func failed(built llvm.Built) Outcome {
	ruling := result.Ruling{Verdict: subject.VerdictOf(built.Status), Evidence: result.Evidence{Reason: steadyReason(built.Reason)}}
	return Outcome{Ruling: ruling, Message: withoutPrefixes(built.Message), Refused: built.Status == llvm.Rejected}
}

// judgeRewritten is judge for a pipeline of opt. A listing is then IR, and mnemonics are the names of its operations.
func (b *batch) judgeRewritten(ctx context.Context, members []int, text []byte, built llvm.Built) error {
	before, err := b.Build.ReadModule("case", text)
	if err != nil {
		return unreadableError{err}
	}
	after, err := b.Build.ReadModule("opt's output", built.Output)
	if err != nil {
		return unreadableError{err}
	}
	entries := entriesOf(before, members)
	for _, i := range members {
		c, o := &b.cases[i], &b.outcomes[i]
		t := &trial.Trial{Target: b.Target, Release: b.Tools.Release(), Launch: c.Launch, Work: c.Work, Inputs: c.Inputs}
		if entries[i] != nil {
			t.Rewritten = after.Func(entries[i].Name)
		}
		if t.Rewritten == nil || !t.Rewritten.Defined {
			o.Verdict, o.Reason = result.Unsupported, "opt has removed it"
			continue
		}
		if t.Func, err = b.meant(i, entries[i], len(members) > 1); err != nil {
			return err
		}
		if o.Ruling, err = b.Judge.Judge(ctx, t); err != nil {
			return err
		}
		for in := range t.Rewritten.Insts() {
			o.Mnemonics = append(o.Mnemonics, in.Op.String())
		}
		if o.Mnemonics = slices.Compact(slices.Sorted(slices.Values(o.Mnemonics))); o.Verdict.Fails(true) {
			o.Listing = withoutPrefixes(string(after.Extract(t.Rewritten)))
		}
	}
	return nil
}
