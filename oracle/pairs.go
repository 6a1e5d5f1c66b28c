package oracle

import (
	"cmp"
	"slices"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/meaning"
	"github.com/difftest/difftest/oracle/internal/refine"
)

// pair is an observation of the original and its counterpart, where their terms are not the same.
type pair struct {
	want, got meaning.Observation
	index     int    // in the runs' Observations, or -1 for a difference in what is observed at all
	what      string // that difference
	differs   term.Term
	suspect   bool // some sample makes differs true
}

// wrong defines refinement: it is true where got is no behaviour of the original's run.
func (j *Judge) wrong(original *meaning.Run, want, got *meaning.Observation) term.Term {
	differs := got.Poison.Or(want.Bits.Ne(got.Bits)).And(want.Poison.Not())
	if differs == j.world.Graph.Bool(false) {
		return differs
	}
	trap := original.Trap
	if _, fixed := trap.Const(); !fixed && differs.CrossLane() { // One lane's undefined behaviour is the wave's.
		trap = trap.And(original.Seen(want)).Ballot().NonZero()
	}
	return differs.And(trap.Not()).And(original.Seen(want))
}

func (j *Judge) addPair(p pair) {
	if p.want.Bits == p.got.Bits && p.want.Poison == p.got.Poison {
		return
	}
	got := p.got
	if j.reading == withPoison && p.index >= 0 && !j.after.run.Freezes {
		got.Bits = p.want.Bits // Poison then changes no bits, and they have been compared.
	}
	if p.differs = j.wrong(&j.before.run, &p.want, &got); p.differs != j.world.Graph.Bool(false) {
		j.pairs = append(j.pairs, p)
	}
}

// addWholePair compares something that belongs to no one observer.
func (j *Judge) addWholePair(what string, want, got term.Term) {
	g := j.world.Graph
	observation := func(bits term.Term) meaning.Observation {
		return meaning.Observation{Inst: -1, Operand: -1, Bits: bits, Whole: bits, Poison: g.Bool(false), When: g.Bool(true)}
	}
	j.addPair(pair{want: observation(want), got: observation(got), index: -1, what: what})
}

const execOnReturn = "EXEC on return"

func (j *Judge) pairObservations() ruling {
	g, want, got := j.world.Graph, j.before.run.Observations, j.after.run.Observations
	j.pairs = j.pairs[:0]
	j.addWholePair("undefined behaviour", g.Bool(false), j.after.run.Trap)
	if wanted, left := j.before.run.ExitExec, j.after.run.ExitExec; wanted.Valid() && left.Valid() {
		j.addWholePair(execOnReturn, wanted, left)
	}
	switch {
	case slices.EqualFunc(want, got, j.alike):
		for i := range want {
			j.addPair(pair{want: want[i], got: got[i], index: i})
		}
	case j.after.run.Trap == g.Bool(true):
	case effects(&j.before) != effects(&j.after):
		j.addWholePair("the number of values that are stored, exported or passed on", g.Const(32, effects(&j.before)), g.Const(32, effects(&j.after)))
	default:
		return plain(result.Undecided, "the two sides observe different things")
	}
	return plain(result.Agrees, "")
}

func (j *Judge) alike(want, got meaning.Observation) bool {
	a, b := &j.before.f.Insts[want.Inst], &j.after.f.Insts[got.Inst]
	return a.Info().Meaning == b.Info().Meaning && a.Text == b.Text && want.Operand == got.Operand && want.Bits.Width() == got.Bits.Width()
}

// effects counts the observations that no rewrite may drop. A load or a MIR marker may be dead.
func effects(s *side) (n uint64) {
	for _, o := range s.run.Observations {
		if info := s.f.Insts[o.Inst].Info(); info.Unit != prog.Pseudo && len(info.Results) == 0 {
			n++
		}
	}
	return n
}

// startSearch readies the search for a pair. It returns `agrees` unless that is impossible.
func (j *Judge) startSearch(index int) (wave bool, r ruling) {
	if !j.hasOpen {
		j.open.Build(j.world, j.before.f, &j.before.flow, meaning.Options{Open: true, LanesVary: j.before.run.LanesVary, PoisonParameters: j.reading == withPoison})
		j.hasOpen = true
	}
	if j.open.Unsupported != "" {
		return false, plain(result.Undecided, j.open.Unsupported)
	}
	if j.world.Graph.Len() > mostTerms {
		return false, plain(result.Undecided, tooLarge)
	}
	p := &j.pairs[index]
	want := p.want
	if p.index >= 0 {
		want = j.open.Observations[p.index]
	} else if p.what == execOnReturn {
		want.Bits = j.open.ExitExec
	}
	original, rewritten := feeding(&j.before, p.want.Inst), feeding(&j.after, p.got.Inst)
	problem := refine.Problem{Differs: p.differs, Wrong: j.wrong(&j.open, &want, &p.got), Choices: j.open.Choices, Got: p.got.Bits}
	problem.Doubts = append(doubtsAmong(&j.open, original), doubtsAmong(&j.after.run, rewritten)...)
	j.addHints(&problem, original, rewritten)
	return j.search.Start(problem), plain(result.Agrees, "")
}

// feeding marks the instructions that an observer depends on, or for -1 all.
func feeding(s *side, observer int) []bool {
	marks := make([]bool, len(s.f.Insts))
	for i := range slices.Backward(marks) {
		if marks[i] = marks[i] || observer < 0 || i == observer; marks[i] {
			for _, source := range s.flow.Feeds(i) {
				marks[source] = true
			}
		}
	}
	return marks
}

func doubtsAmong(run *meaning.Run, feeding []bool) (doubts []meaning.Doubt) {
	for _, d := range run.Doubts {
		if feeding[d.Inst] {
			doubts = append(doubts, d)
		}
	}
	return doubts
}

// addHints offers the search the inputs, the values and the constants as witnesses.
func (j *Judge) addHints(problem *refine.Problem, original, rewritten []bool) {
	const most = 4
	problem.Floats = j.world.FloatWidths != 0
	for _, in := range j.world.Inputs {
		switch {
		case in.Kind == meaning.Undefined && len(problem.Undefs) < most:
			problem.Undefs = append(problem.Undefs, in.Var)
		case in.Kind <= meaning.Register && len(problem.Related) < most:
			problem.Related = append(problem.Related, in.Var)
		}
	}
	relate := func(t term.Term, limit int) {
		if len(problem.Related) < limit && !slices.Contains(problem.Related, t) {
			problem.Related = append(problem.Related, t)
		}
	}
	for _, v := range slices.Backward(j.after.run.Values) {
		if rewritten[v.Inst] {
			relate(v.Bits, 2*most)
		}
	}
	for i := range j.before.f.Insts {
		for _, o := range j.before.f.Insts[i].Args {
			if original[i] && o.Kind == prog.Imm {
				relate(j.world.Graph.Const(cmp.Or(o.Type.Elem.Bits(), 32), o.Imm), 3*most)
			}
		}
	}
}
