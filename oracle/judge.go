// Package oracle decides whether a rewritten program refines the original, by
// running both on a bit-exact model of GCN.
package oracle

import (
	"fmt"
	"iter"
	"slices"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/aim"
	"github.com/difftest/difftest/oracle/internal/meaning"
	"github.com/difftest/difftest/oracle/internal/refine"
)

// Outcome is the judgement on one rewrite.
type Outcome struct {
	Verdict result.Verdict
	// Reason explains every verdict but unchanged, agrees and miscompile. Of several
	// licences it names one, so that reports have few kinds of licensed case.
	Reason   string
	Licences []string
	// Observer and Operand say where the programs differ: an instruction of the
	// original, and an index into its Args. Either is -1 if there is none.
	Observer, Operand int
}

// Judge compares programs. It reuses its memory, so each goroutine needs its own.
// Its methods take functions that pass verify.Func.
type Judge struct {
	world  *meaning.World
	sample aim.Sample
	drawn  aim.Sample // the source from which sample is collected
	search refine.Search
	e      term.Evaluator

	before, after side
	// open is the original with its choices. It is built only once the two sides differ.
	open     meaning.Run
	hasOpen  bool
	reading  reading
	proving  bool
	thorough bool
	pairs    []pair
	roots    []term.Term
}

type side struct {
	f    *prog.Func
	flow prog.Flow
	run  meaning.Run
}

// NewJudge returns a judge.
func NewJudge() *Judge { return &Judge{world: meaning.NewWorld()} }

// NewThoroughJudge returns a judge that goes on to many more inputs than one from [NewJudge]. A campaign meets each
// fold often and can do without; this is for a rewrite that is seen once.
func NewThoroughJudge() *Judge { return &Judge{world: meaning.NewWorld(), thorough: true} }

// Flows returns the data flow of the two programs that were judged last.
func (j *Judge) Flows() (before, after *prog.Flow) { return &j.before.flow, &j.after.flow }

// Check judges a rewrite on aimed inputs. The same pair always gets the same outcome.
func (j *Judge) Check(before, after *prog.Func) Outcome {
	return j.outcome(j.check(before, after))
}

// ruling is a verdict, and the sample that shows it.
type ruling struct {
	verdict  result.Verdict
	reason   string
	licences meaning.Licences
	pair     int // -1 if there is no sample
	// observer and operand outlive the pair, which the next build overwrites.
	observer, operand int

	reading reading
	slot    int
}

func plain(verdict result.Verdict, reason string) ruling {
	return ruling{verdict: verdict, reason: reason, pair: -1}
}

// worse keeps the graver of two rulings, and the licences of both.
func (r ruling) worse(other ruling) ruling {
	gravity := [...]result.Verdict{result.Agrees, result.Licensed, result.Disputed, result.Undecided, result.Unsupported, result.Miscompile}
	licences := r.licences | other.licences
	if slices.Index(gravity[:], other.verdict) > slices.Index(gravity[:], r.verdict) {
		r = other
	}
	r.licences = licences
	return r
}

func (j *Judge) outcome(r ruling) Outcome {
	o := Outcome{Verdict: r.verdict, Reason: r.reason, Observer: -1, Operand: -1}
	if r.pair >= 0 {
		o.Observer, o.Operand = r.observer, r.operand
	}
	if r.verdict == result.Licensed {
		o.Licences, o.Reason = r.licences.Names(), r.licences.Boldest()
		if isStrict(j.before.f) {
			o.Verdict, o.Reason = result.Disputed, "a licence under strictfp"
		}
	}
	return o
}

func isStrict(f *prog.Func) bool {
	return f.Strict || slices.ContainsFunc(f.Insts, func(in prog.Inst) bool { return in.Has(prog.StrictCall) })
}

func (j *Judge) check(before, after *prog.Func) ruling {
	j.before.f, j.after.f = before, after
	j.before.flow.Analyze(before)
	j.after.flow.Analyze(after)
	if reason := mismatch(before, after); reason != "" {
		return plain(result.Unsupported, reason)
	}
	if j.before.flow.Observed == j.after.flow.Observed && sameContract(before, after) {
		return plain(result.Unchanged, "")
	}
	r := j.compare(asHardware)
	if r.verdict == result.Miscompile || r.verdict == result.Unsupported {
		return r
	}
	for reading := range furtherReadings(before, after) {
		if further := j.compare(reading); further.verdict == result.Miscompile {
			return further
		}
	}
	return r
}

func mismatch(before, after *prog.Func) string {
	if before.Lang != after.Lang || before.Target != after.Target {
		return "the two sides differ in their language, processor or wave size"
	}
	if !prog.SameSignature(before, after) {
		return "the two sides differ in their parameter or return types"
	}
	return ""
}

func sameContract(before, after *prog.Func) bool {
	sameAttrs := func(a, b prog.Value) bool { return a.Attrs == b.Attrs }
	return before.Mode == after.Mode && before.Release == after.Release && sameAttrs(before.Return, after.Return) &&
		slices.EqualFunc(before.Values[:before.Params], after.Values[:after.Params], sameAttrs)
}

// build turns both sides into terms, and pairs their observations. It returns
// `agrees` unless that already settles the case.
func (j *Judge) build(reading reading) ruling {
	j.world.Reset(j.before.f.Target)
	j.hasOpen, j.reading = false, reading
	options := reading.options(j.before.f, j.after.f)
	options.LanesVary = j.before.flow.LanesVary || j.after.flow.LanesVary
	// MIR is full of undefined halves and lanes, which a rewrite renumbers.
	options.OneUndef = j.before.f.Lang == prog.MIR && !j.proving
	for _, s := range [...]*side{&j.before, &j.after} {
		s.run.Build(j.world, s.f, &s.flow, options)
		if s.run.Unsupported != "" {
			return plain(result.Unsupported, refusal(s.f, &s.run))
		}
		options.Rewritten = true
	}
	return j.pairObservations()
}

func refusal(f *prog.Func, run *meaning.Run) string {
	if line := f.Insts[run.UnsupportedAt].Line; line != 0 && !run.Rewritten {
		return fmt.Sprintf("line %d: %s", line, run.Unsupported)
	}
	return run.Unsupported
}

// These keep one function's judgement to seconds, whatever its size. A term takes a
// kilobyte to evaluate, and each difference that is examined costs a pass over all terms.
const (
	mostTerms         = 200_000
	mostSearchedTerms = 4_000_000
	tooLarge          = "the function is too large for so many differences: split it"
)

func (j *Judge) compare(reading reading) ruling {
	r := j.build(reading)
	if r.verdict != result.Agrees || len(j.pairs) == 0 {
		return r
	}
	if j.world.Graph.Len() > mostTerms {
		return plain(result.Undecided, tooLarge)
	}
	j.aim()
	j.findSuspects(false)
	j.findSuspects(true)
	work := 0
	for i := range j.pairs {
		if !j.pairs[i].suspect || r.verdict == result.Miscompile {
			continue
		}
		if work += j.world.Graph.Len(); work > mostSearchedTerms {
			r = r.worse(plain(result.Undecided, tooLarge))
			break
		}
		r = r.worse(j.examine(i, result.Miscompile))
	}
	r.reading = reading
	return r
}

func (j *Judge) aim() {
	j.sample.Aim(j.world, j.before.f, j.after.f)
	j.drawn.Aim(j.world, j.before.f, j.after.f)
}

// A thorough judge takes up to thoroughness times the samples, and fewer where a function has over smallGraph terms.
const thoroughness, smallGraph = 32, 2000

// rounds says how many samples to compare the two sides on.
func (j *Judge) rounds(wave bool) int {
	rounds := j.sample.Rounds(wave)
	if !j.thorough || len(j.world.Inputs) == 0 {
		return rounds
	}
	return rounds * max(thoroughness*smallGraph/max(j.world.Graph.Len(), smallGraph), 1)
}

// findSuspects runs both sides as hardware, on the pairs that need whole waves or on the others.
func (j *Judge) findSuspects(wave bool) {
	j.roots = j.roots[:0]
	for _, p := range j.pairs {
		if p.differs.CrossLane() == wave {
			j.roots = append(j.roots, p.differs)
		}
	}
	left := len(j.roots)
	if left == 0 {
		return
	}
	j.e.Plan(j.roots...)
	for round := 0; round < j.rounds(wave) && left > 0; round++ {
		j.sample.Fill(round, wave)
		j.sample.Load(&j.e)
		j.e.Run()
		for i := range j.pairs {
			if p := &j.pairs[i]; !p.suspect && p.differs.CrossLane() == wave && j.e.Value(p.differs).Ballot() != 0 {
				p.suspect = true
				left--
			}
		}
	}
}

// examine looks for choices that explain the differences in one pair. It stops
// at the first sample that earns the given verdict, and leaves that in j.sample.
func (j *Judge) examine(index int, until result.Verdict) ruling {
	wave, r := j.startSearch(index)
	if r.verdict != result.Agrees {
		return r
	}
	effort := refine.Thorough
	for range j.differingSamples(j.pairs[index].differs, wave) {
		found := j.search.Solve(&j.sample, effort)
		if effort == refine.Quick {
			found.Unknown &= found.Doubted // The other inputs count as not tried.
		}
		if r = r.worse(j.rule(index, found)); r.verdict == until {
			break
		}
		if found.Costly || r.verdict == result.Undecided {
			effort = refine.Quick
		}
	}
	return r
}

// differingSamples puts one sample after another in j.sample. Searching costs the
// same for one slot as for 64, so separate cases that differ are collected first.
func (j *Judge) differingSamples(differs term.Term, wave bool) iter.Seq[struct{}] {
	return func(yield func(struct{}) bool) {
		j.e.Plan(differs)
		j.sample.Empty()
		for round := range j.rounds(wave) {
			if wave {
				if j.sample.Fill(round, wave); !yield(struct{}{}) {
					return
				}
				continue
			}
			j.drawn.Fill(round, wave)
			j.drawn.Load(&j.e)
			j.e.Run()
			slots := j.e.Value(differs).Ballot()
			if slots != 0 && !j.search.HasInputs() {
				j.sample.Collect(&j.drawn, slots&-slots)
				break
			}
			for slots != 0 {
				if slots = j.sample.Collect(&j.drawn, slots); j.sample.Used() == ^uint64(0) {
					if !yield(struct{}{}) {
						return
					}
					j.sample.Empty()
				}
			}
		}
		if j.sample.Used() != 0 && !wave {
			yield(struct{}{})
		}
	}
}

// rule turns the search's result on one sample into a verdict.
func (j *Judge) rule(index int, found refine.Result) ruling {
	want := &j.pairs[index].want
	r := ruling{verdict: result.Agrees, licences: found.Licences, pair: index, observer: want.Inst, operand: want.Operand}
	unmatched := found.Refuted | found.Unknown
	switch {
	case found.Refuted&^found.Doubted != 0:
		r.verdict, r.slot = result.Miscompile, refine.First(found.Refuted&^found.Doubted)
	case found.Unknown&^found.Doubted != 0:
		r.verdict, r.slot = result.Undecided, refine.First(found.Unknown&^found.Doubted)
		r.reason = "no choice of undef and free bits was found that matches, nor shown not to exist"
	case unmatched != 0:
		r.verdict, r.slot = result.Disputed, refine.First(unmatched)
		r.reason = j.search.Doubt(r.slot)
	case found.Licensed != 0:
		r.verdict, r.slot = result.Licensed, refine.First(found.Licensed)
	}
	return r
}
