// Package reduce makes a failing case small and plain while it keeps failing.
//
// Many cases are reduced in lockstep, so that each round costs one run of the subject. What a case reduces to depends
// on that case alone.
package reduce

import (
	"slices"
	"strings"

	"github.com/difftest/difftest/harness/internal/subject"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/oracle"
)

// Trial is a case, what the subject made of it, and the verdict.
type Trial struct {
	Before  *prog.Func
	Output  subject.Output
	Outcome oracle.Outcome
}

// Reason is the verifier's complaint, the signal, the licence or the disputed fact. A miscompile has none.
func (t Trial) Reason() string {
	return t.Outcome.Reason
}

// Stack returns the offsets in LLVM's stack dump, which tell the crashes of one build apart.
func (t Trial) Stack() string {
	var offsets strings.Builder
	for line := range strings.Lines(t.Output.Message) {
		if _, address, ok := strings.Cut(line, " 0x0000"); ok && len(address) >= 12 && t.Outcome.Verdict == result.Crash {
			offsets.WriteString(address[:12])
		}
	}
	return offsets.String()
}

// endsProcess reports whether the tool itself gave up, and not we on its output.
func (t Trial) endsProcess() bool {
	return t.Output.Settled && (t.Output.After == nil || t.Output.Message != "")
}

func (t Trial) failsLike(other Trial) bool {
	return t.Outcome.Verdict == other.Outcome.Verdict && t.Reason() == other.Reason() && t.Stack() == other.Stack()
}

// Slice returns both sides of a miscompile with only what feeds the first wrong value. It asks neither the subject nor
// the oracle. Other trials are returned as they are.
func Slice(t Trial) (before, after *prog.Func) {
	before, after = t.Before, t.Output.After
	if t.Outcome.Verdict != result.Miscompile || after == nil {
		return before, after
	}
	ours, theirs := observers(before), observers(after)
	for n, i := range ours {
		if i == t.Outcome.Observer && len(ours) == len(theirs) {
			return sliced(before, i, t.Outcome.Operand), sliced(after, theirs[n], t.Outcome.Operand)
		}
	}
	return before, after
}

func sliced(f *prog.Func, observer, operand int) *prog.Func {
	// A write to EXEC that feeds nothing may be what an instruction was wrongly moved across.
	spareExec := edit{change: func(d *draft) {
		for i := range d.Insts {
			d.spared[i] = d.Insts[i].WritesExec()
		}
	}}
	b := newBase(f)
	slice := b.apply(onlyObserve(observer, operand), spareExec)
	if unguardedSCC(slice) && !unguardedSCC(f) {
		guard := edit{change: func(d *draft) { d.spared[slices.IndexFunc(f.Insts, writesSCC)] = true }}
		return b.apply(onlyObserve(observer, operand), spareExec, guard)
	}
	return slice
}

func observers(f *prog.Func) []int {
	var list []int
	for i := range f.Insts {
		if f.Insts[i].Info().Is(prog.Observes) {
			list = append(list, i)
		}
	}
	return list
}
