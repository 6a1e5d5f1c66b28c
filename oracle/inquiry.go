package oracle

import (
	"context"
	"slices"

	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/meaning"
	"github.com/difftest/difftest/oracle/internal/refine"
)

// inquiry answers the questions of one pair's proof, by the cheapest means that
// will do: the solver needs about a second for a float query. It keeps the first
// error, after which every answer is unknown.
type inquiry struct {
	*Judge
	ctx    context.Context
	solver Solver
	pair   *pair
	shared termSet
	// differs is true of the possible inputs on which the sides differ as hardware.
	differs term.Term
	err     error
}

func (j *Judge) newInquiry(ctx context.Context, solver Solver, p *pair) *inquiry {
	differs, read := j.world.Precondition().And(p.differs), variables(j.search.Goals()...)
	for _, in := range j.world.Inputs {
		if slices.Contains(read, in.Var) {
			differs = differs.And(in.Var.And(in.Var.K(^in.Allowed)).IsZero())
		}
	}
	return &inquiry{Judge: j, ctx: ctx, solver: solver, pair: p, shared: sharedTerms(p.want.Bits, p.got.Bits), differs: differs}
}

// sampled looks among the aimed inputs for one that makes the goal true, and leaves it in the sample.
func (q *inquiry) sampled(goal term.Term) bool {
	q.e.Plan(goal)
	for round := range q.sample.Rounds(q.sample.Wave) {
		q.sample.Fill(round, q.sample.Wave)
		q.sample.Load(&q.e)
		q.e.Run()
		if slots := q.e.Value(goal).Ballot(); slots != 0 {
			if !q.sample.Wave {
				q.sample.Broadcast(refine.First(slots))
			}
			return true
		}
	}
	return false
}

// satisfy looks among all inputs for one that makes the goal true, and leaves it in the sample.
func (q *inquiry) satisfy(goal term.Term) term.Answer {
	if goal = q.withZeroForUndef(goal); q.needsAbstraction(goal) && q.ruledOutAbstractly(goal) {
		return term.Answer{Status: term.Unsat}
	}
	answer := q.decide(goal)
	q.adopt(answer.Model)
	return answer
}

// plainCover returns licences under which the plainest choices match on every input.
// Witnesses found by search carry accidents of their input, which cost solver time.
//
// The licences are those that were found to be needed, or one more if an approximation takes
// part. The solver cannot know that exp never gives -0, say, and no input shows the witness for that.
func (q *inquiry) plainCover(needed meaning.Licences, needsWitness bool) (meaning.Licences, bool) {
	approximates := slices.ContainsFunc(term.Reachable(q.differs), func(t term.Term) bool { return t.Kind() == term.KindApprox })
	if (needsWitness || approximates) && q.plainlyCovered(needed) {
		return needed, true
	}
	for extra := meaning.FastMath; approximates && extra != 0; extra >>= 1 {
		offered := slices.ContainsFunc(q.open.Choices, func(c meaning.Choice) bool { return c.Licence == extra })
		if offered && needed&extra == 0 && q.plainlyCovered(needed|extra) {
			return needed | extra, true
		}
	}
	return 0, false
}

// plainlyCovered tries none, each and all of the licences' switches, with every
// undef 0 or else equal to the rewritten side's value.
func (q *inquiry) plainlyCovered(licences meaning.Licences) bool {
	for _, undef := range []term.Term{{}, q.pair.got.Bits} {
		goal := q.differs.And(q.wrongWith(undef, func(meaning.Choice) bool { return false }))
		goal = goal.And(q.wrongWith(undef, func(c meaning.Choice) bool { return c.Licence&licences != 0 }))
		for _, only := range q.open.Choices {
			if only.Licence&licences != 0 {
				goal = goal.And(q.wrongWith(undef, func(c meaning.Choice) bool { return c == only }))
			}
		}
		switch goal = q.withZeroForUndef(goal); {
		case q.sampled(goal):
		case q.needsAbstraction(goal):
			return q.ruledOutAbstractly(goal)
		default:
			return q.unsat(goal)
		}
	}
	return false
}

// wrongWith returns the search's Wrong with some switches on. Undefs of its width
// take the value undef, and all other choices are 0.
func (q *inquiry) wrongWith(undef term.Term, on func(meaning.Choice) bool) term.Term {
	values := map[term.Term]term.Term{}
	for _, c := range q.open.Choices {
		switch {
		case c.Undef && undef.Valid() && undef.Width() == c.Var.Width():
			values[c.Var] = undef
		case c.Licence != 0 && on(c):
			values[c.Var] = c.Var.K(1)
		default:
			values[c.Var] = c.Var.K(0)
		}
	}
	return term.Substitute([]term.Term{q.search.Goals()[1]}, func(v term.Term) (term.Term, bool) {
		value, isChoice := values[v]
		return value, isChoice
	})[0]
}

// withZeroForUndef fixes the undefs that only the original has. It is free to choose them.
func (q *inquiry) withZeroForUndef(goal term.Term) term.Term {
	others := variables(q.search.Goals()[1], q.pair.got.Bits, q.pair.got.Poison)
	return term.Substitute([]term.Term{goal}, func(v term.Term) (term.Term, bool) {
		isUndef := slices.ContainsFunc(q.world.Inputs, func(in meaning.Input) bool { return in.Var == v && in.Kind == meaning.Undefined })
		return v.K(0), isUndef && !slices.Contains(others, v)
	})[0]
}

func (q *inquiry) unsat(goal term.Term) bool { return q.decide(goal).Status == term.Unsat }

// decide settles a goal by trying all its values if they are few, or else by the solver.
func (q *inquiry) decide(goal term.Term) (answer term.Answer) {
	switch {
	case q.err != nil:
	case isEnumerable(goal):
		answer = q.tryAll(goal)
		q.err = q.ctx.Err()
	case q.solver == nil:
		answer.Reason = "too many inputs to enumerate, and no solver"
	default:
		answer, q.err = q.solver.Solve(q.ctx, goal)
	}
	if q.err != nil {
		return term.Answer{}
	}
	return answer
}

func isEnumerable(goal term.Term) bool {
	return totalBits(variables(goal)) <= enumerableBits && !goal.CrossLane()
}

func (q *inquiry) tryAll(goal term.Term) term.Answer {
	vars := variables(goal)
	q.e.Plan(goal)
	for start, end := uint64(0), uint64(1)<<totalBits(vars); start < end && q.ctx.Err() == nil; start += term.Lanes {
		shift := 0
		for _, v := range vars {
			column, mask := q.e.Set(v), uint64(1)<<v.Width()-1
			for slot := range column {
				column[slot] = (start + uint64(slot)) >> shift & mask
			}
			shift += v.Width()
		}
		q.e.Run()
		if slots := q.e.Value(goal).Ballot(); slots != 0 {
			model := map[term.Term]*term.Column{}
			for _, v := range vars {
				model[v] = new(term.Column)
				model[v].Fill(q.e.Value(v)[refine.First(slots)])
			}
			return term.Answer{Status: term.Sat, Model: model}
		}
	}
	return term.Answer{Status: term.Unsat}
}

func variables(roots ...term.Term) []term.Term {
	return slices.DeleteFunc(term.Reachable(roots...), func(t term.Term) bool { return !t.IsVar() })
}

func totalBits(vars []term.Term) (bits int) {
	for _, v := range vars {
		bits += v.Width()
	}
	return bits
}
