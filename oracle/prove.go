package oracle

import (
	"cmp"
	"context"
	"slices"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/meaning"
	"github.com/difftest/difftest/oracle/internal/refine"
)

// Solver says whether a boolean term can be true.
type Solver interface {
	Solve(ctx context.Context, goal term.Term) (term.Answer, error)
}

// Status is the answer to whether a rewrite is right for all inputs.
type Status uint8

// The answers.
const (
	Unknown Status = iota
	Proved
	Refuted
)

// Proof is the result of Prove.
type Proof struct {
	Status Status
	// Licences are those that a proof relies on.
	Licences []string
	// Reason says why the answer is Unknown.
	Reason string
	// Evidence is the counterexample, as the interpreter replayed it.
	Evidence result.Evidence
}

const (
	// enumerableBits is the most input bits that are tried one by one.
	enumerableBits = 24
	// mostWitnesses bounds the rounds of a proof, each of which adds one way to choose undef and licences.
	mostWitnesses = 40

	onlyEnclosed = "the results are as close as fast-math allows, but no exact form of the original gives them"
)

// Prove decides whether after refines before on all inputs. Without a solver,
// only equal graphs and small inputs can be proved.
func (j *Judge) Prove(ctx context.Context, solver Solver, before, after *prog.Func) (Proof, error) {
	switch tested := j.check(before, after); tested.verdict {
	case result.Unchanged:
		return Proof{Status: Proved}, nil
	case result.Miscompile:
		_, evidence := j.Explain(before, after)
		return Proof{Status: Refuted, Evidence: evidence}, nil
	}
	j.proving = true
	defer func() { j.proving = false }()
	r, err := j.proveAll(ctx, solver, asHardware)
	for reading := range furtherReadings(before, after) {
		if err != nil || r.verdict == result.Miscompile {
			break
		}
		var further ruling
		if further, err = j.proveAll(ctx, solver, reading); further.verdict != result.Licensed {
			r = r.worse(further)
		}
	}
	if err != nil {
		return Proof{}, err
	}
	if r.verdict == result.Miscompile {
		return Proof{Status: Refuted, Evidence: j.evidence(r)}, nil
	}
	r.pair = -1
	switch o := j.outcome(r); o.Verdict {
	case result.Agrees, result.Licensed:
		return Proof{Status: Proved, Licences: o.Licences}, nil
	case result.Disputed:
		return Proof{Reason: "disputed: " + o.Reason}, nil
	default:
		return Proof{Reason: o.Reason}, nil
	}
}

// proveAll stops at the first refutation, with its inputs in the sample.
func (j *Judge) proveAll(ctx context.Context, solver Solver, reading reading) (ruling, error) {
	r := j.build(reading)
	if r.verdict != result.Agrees {
		return r, nil
	}
	j.sample.Aim(j.world, j.before.f, j.after.f)
	for i := 0; i < len(j.pairs) && r.verdict != result.Miscompile; i++ {
		next, err := j.provePair(ctx, solver, i)
		if err != nil {
			return r, err
		}
		r = r.worse(next)
	}
	return r, nil
}

func (j *Judge) provePair(ctx context.Context, solver Solver, index int) (ruling, error) {
	wave, r := j.startSearch(index)
	if r.verdict != result.Agrees {
		return r, nil
	}
	j.sample.Clear(wave)
	r, err := j.solve(ctx, solver, index)
	if err != nil || r.verdict != result.Undecided || wave {
		return r, err
	}
	// Searching the choices afresh for each input is slow, but needs no general witness.
	if inputs := slices.DeleteFunc(variables(j.search.Goals()...), j.search.IsChoice); totalBits(inputs) <= enumerableBits {
		j.sample.Clear(false)
		return j.enumerate(ctx, index)
	}
	return r, nil
}

func (j *Judge) enumerate(ctx context.Context, index int) (ruling, error) {
	var inputs []int
	bits := 0
	j.e.Plan(j.search.Goals()...)
	for i, in := range j.world.Inputs {
		if j.e.Has(in.Var) {
			inputs, bits = append(inputs, i), bits+in.Var.Width()
		}
	}
	r := plain(result.Agrees, "")
	for start := uint64(0); start < 1<<bits && r.verdict != result.Miscompile && ctx.Err() == nil; start += term.Lanes {
		shift := 0
		for _, i := range inputs {
			in := &j.world.Inputs[i]
			for slot := range term.Lanes {
				j.sample.Columns[i][slot] = (start + uint64(slot)) >> shift & in.Allowed
			}
			shift += in.Var.Width()
		}
		effort := refine.Effort(r.verdict != result.Undecided)
		found := j.search.Solve(&j.sample, effort)
		if r = r.worse(j.rule(index, found)); found.Enclosed != 0 {
			r = r.worse(plain(result.Undecided, onlyEnclosed))
		}
	}
	return r, ctx.Err()
}

// solve asks for an input on which the sides differ, and replays it. If some
// choice of undef and licences explains it, that choice becomes an explicit
// witness for all the inputs that it fits, and the solver is asked again.
// So no query needs a quantifier.
func (j *Judge) solve(ctx context.Context, solver Solver, index int) (ruling, error) {
	r, q := plain(result.Agrees, ""), j.newInquiry(ctx, solver, &j.pairs[index])
	goal, triedPlain := q.differs, false
	for range mostWitnesses {
		if !q.sampled(goal) {
			if !triedPlain {
				if licences, covered := q.plainCover(r.licences, goal != q.differs); covered {
					return r.under(licences), nil
				}
				triedPlain = true
			}
			switch answer := q.satisfy(goal); {
			case q.err != nil || answer.Status == term.Unsat:
				return r, q.err
			case answer.Status == term.Unknown:
				return r.worse(plain(result.Undecided, cmp.Or(answer.Reason, "the solver gave up"))), nil
			}
		}
		found := j.search.Solve(&j.sample, refine.Thorough)
		next := j.rule(index, found)
		switch r = r.worse(next); {
		case found.Differing == 0:
			return r.worse(plain(result.Undecided, "the solver's counterexample needs an approximation to give other bits than the reference")), nil
		case next.verdict == result.Disputed: // Something undisputed may be wrong as well.
			goal = goal.And(j.search.Doubts().Not())
		case next.verdict == result.Miscompile || next.verdict == result.Undecided:
			return r, nil
		case found.Enclosed != 0:
			if licences, covered := q.plainCover(r.licences, true); covered {
				return r.under(licences), nil
			}
			// No proof is left, but something may be wrong where no value is loose.
			r, goal, triedPlain = r.worse(plain(result.Undecided, onlyEnclosed)), goal.And(j.search.Loose().Not()), true
		default:
			goal = goal.And(j.search.Witnessed())
		}
	}
	return r.worse(plain(result.Undecided, "no few choices of undef and licences cover all inputs")), nil
}

// under returns the ruling with those licences needed too.
func (r ruling) under(licences meaning.Licences) ruling {
	if licences == 0 {
		return r
	}
	return r.worse(ruling{verdict: result.Licensed, licences: licences, pair: -1})
}

func (j *Judge) adopt(model map[term.Term]*term.Column) {
	j.sample.Clear(j.sample.Wave)
	for i, in := range j.world.Inputs {
		if column := model[in.Var]; column != nil {
			for slot, bits := range column {
				j.sample.Columns[i][slot] = bits & in.Allowed
			}
		}
	}
	if column := model[j.world.Graph.Lane()]; column != nil && !j.sample.Wave {
		j.sample.Lane = *column
	}
}
