package harness

import (
	"slices"

	"github.com/difftest/difftest/harness/internal/subject"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/oracle"
)

// change says how a subject rewrote an opcode in one case.
type change struct {
	op   prog.Op
	kind changeKind
}

type changeKind uint8

const (
	changedOperands changeKind = iota
	changedModifiers
	changedEncoding
	replaced
	removed
	changeKinds
)

var changeNames = [changeKinds]string{"operands", "modifiers", "encoding", "replaced", "removed"}

func changesOp(changes []change, op prog.Op) bool {
	return slices.ContainsFunc(changes, func(c change) bool { return c.op == op })
}

// onlyObserves tells sinks and returns, which no fold is about, from exports and scratch accesses.
func onlyObserves(info *prog.Info) bool {
	return info.Is(prog.Observes) && info.Unit != prog.Memory && info.Unit != prog.Intrinsic
}

// differ finds the changes between two functions, and reuses its memory.
type differ struct {
	gone  []int // live instructions of before that after lacks
	added []int // live instructions of after that before lacks
}

// append appends one change for each opcode that was rewritten.
func (d *differ) append(dst []change, before, after *prog.Func, beforeFlow, afterFlow *prog.Flow) []change {
	d.match(before, after, beforeFlow, afterFlow)
	start := len(dst)
	for _, i := range d.gone {
		if in := &before.Insts[i]; !changesOp(dst[start:], in.Op) {
			dst = append(dst, change{in.Op, d.kind(in, after)})
		}
	}
	return dst
}

// searchWindow bounds the search for an instruction's twin, which keeps long functions linear. Passes hardly reorder.
const searchWindow = 256

// match pairs off the instructions that have the same shape on both sides.
func (d *differ) match(before, after *prog.Func, beforeFlow, afterFlow *prog.Flow) {
	d.gone, d.added = d.gone[:0], d.added[:0]
	// Backwards, so that the likeliest twin is last and leaves the list cheaply.
	for i := len(after.Insts) - 1; i >= 0; i-- {
		if afterFlow.Live[i] && !onlyObserves(after.Insts[i].Info()) {
			d.added = append(d.added, i)
		}
	}
next:
	for i := range before.Insts {
		if !beforeFlow.Live[i] || onlyObserves(before.Insts[i].Info()) {
			continue
		}
		for k := len(d.added) - 1; k >= max(0, len(d.added)-searchWindow); k-- {
			if afterFlow.Shape[d.added[k]] == beforeFlow.Shape[i] {
				d.added = slices.Delete(d.added, k, k+1)
				continue next
			}
		}
		d.gone = append(d.gone, i)
	}
}

func (d *differ) kind(in *prog.Inst, after *prog.Func) changeKind {
	for _, i := range d.added {
		switch twin := &after.Insts[i]; {
		case twin.Op != in.Op:
		case twin.Enc != in.Enc:
			return changedEncoding
		case twin.Omod != in.Omod || (twin.Flags^in.Flags)&^prog.DeadSCC != 0:
			return changedModifiers
		default:
			return changedOperands
		}
	}
	if len(d.added) > 0 {
		return replaced
	}
	return removed
}

// outputJudge judges outputs, and says what changed in them.
type outputJudge struct {
	judge   *oracle.Judge
	differ  differ
	changes []change
}

// examine returns the verdict on an output, and its changes, which hold until the next call.
func (e *outputJudge) examine(before *prog.Func, out subject.Output) (oracle.Outcome, []change) {
	outcome := subject.Judge(e.judge, before, out)
	if out.Settled || !outcome.Verdict.Rewritten() {
		return outcome, nil
	}
	beforeFlow, afterFlow := e.judge.Flows()
	e.changes = e.differ.append(e.changes[:0], before, out.After, beforeFlow, afterFlow)
	return outcome, e.changes
}
