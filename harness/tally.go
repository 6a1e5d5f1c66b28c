package harness

import (
	"slices"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/oracle"
)

// tally counts one subject's verdicts. It is result.Subject without the maps, for it is touched by every case.
type tally struct {
	counts           result.Counts
	families, passes namedCounts
	opcodes          []opcodeTally // by prog.Op
	reasons          result.Subject
	rejected         int
	failing          func(result.Verdict) bool
}

// namedCounts holds counts under a few names.
type namedCounts []namedCount

type namedCount struct {
	name   string
	counts result.Counts
}

type opcodeTally struct {
	seen, rewritten, failing int
	engineOnly, subjectOnly  int
	changes                  [changeKinds]int
	lastCase                 int // keeps a case from counting twice
}

func newTally(strict bool) *tally {
	return &tally{
		opcodes: make([]opcodeTally, prog.OpCount()),
		failing: func(v result.Verdict) bool { return v.Fails(strict) },
	}
}

// add counts one case, in which the subject made those changes.
func (t *tally) add(f *prog.Func, outcome oracle.Outcome, changes []change) {
	verdict := outcome.Verdict
	t.counts[verdict]++
	if !verdict.Judged() {
		t.reasons.AddReason(verdict, outcome.Reason, 1)
	}
	if f == nil {
		return
	}
	if f.Family != "" {
		t.families.of(f.Family)[verdict]++
	}
	if f.Pass != "" {
		t.passes.of(f.Pass)[verdict]++
	}
	stamp := t.counts.Total()
	for i := range f.Insts {
		if op := &t.opcodes[f.Insts[i].Op]; op.lastCase != stamp && !onlyObserves(f.Insts[i].Info()) {
			op.lastCase = stamp
			op.seen++
		}
	}
	for _, c := range changes {
		op := &t.opcodes[c.op]
		op.rewritten++
		op.changes[c.kind]++
		if t.failing(verdict) {
			op.failing++
		}
	}
}

// compare counts the opcodes of one case that only our engine, or only the subject, rewrote.
func (t *tally) compare(engine, subject []change) {
	for _, c := range engine {
		if !changesOp(subject, c.op) {
			t.opcodes[c.op].engineOnly++
		}
	}
	for _, c := range subject {
		if !changesOp(engine, c.op) {
			t.opcodes[c.op].subjectOnly++
		}
	}
}

func (list *namedCounts) of(name string) *result.Counts {
	i := slices.IndexFunc(*list, func(c namedCount) bool { return c.name == name })
	if i < 0 {
		i, *list = len(*list), append(*list, namedCount{name: name})
	}
	return &(*list)[i].counts
}

func (list *namedCounts) byName() map[string]result.Counts {
	all := map[string]result.Counts{}
	for _, c := range *list {
		all[c.name] = c.counts
	}
	return all
}

// result returns the counts in the form that merges.
func (t *tally) result() result.Subject {
	s := result.Subject{
		Counts: t.counts, Rejected: t.rejected, Reasons: t.reasons.Reasons,
		Families: t.families.byName(), Passes: t.passes.byName(), Opcodes: map[string]result.Opcode{},
	}
	for op := range t.opcodes {
		if counts := &t.opcodes[op]; counts.seen > 0 {
			s.Opcodes[prog.Op(op).String()] = counts.result()
		}
	}
	return s
}

func (op *opcodeTally) result() result.Opcode {
	r := result.Opcode{
		Seen: op.seen, Rewritten: op.rewritten, Failing: op.failing,
		EngineOnly: op.engineOnly, SubjectOnly: op.subjectOnly, Changes: map[string]int{},
	}
	for kind, n := range op.changes {
		if n > 0 {
			r.Changes[changeNames[kind]] = n
		}
	}
	return r
}
