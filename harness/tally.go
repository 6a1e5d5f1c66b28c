package harness

import (
	"slices"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/oracle"
)

// tally counts one subject's verdicts. It is result.Subject without the maps, for it is touched by every case.
type tally struct {
	counts   result.Counts
	families []familyTally
	opcodes  []opcodeTally // by prog.Op
	reasons  result.Subject
	rejected int
	failing  func(result.Verdict) bool
}

type familyTally struct {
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
		t.family(f.Family)[verdict]++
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

func (t *tally) family(name string) *result.Counts {
	i := slices.IndexFunc(t.families, func(f familyTally) bool { return f.name == name })
	if i < 0 {
		i, t.families = len(t.families), append(t.families, familyTally{name: name})
	}
	return &t.families[i].counts
}

// result returns the counts in the form that merges.
func (t *tally) result() result.Subject {
	s := result.Subject{
		Counts: t.counts, Rejected: t.rejected, Reasons: t.reasons.Reasons,
		Families: map[string]result.Counts{}, Opcodes: map[string]result.Opcode{},
	}
	for _, family := range t.families {
		s.Families[family.name] = family.counts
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
