package oracle

import (
	"slices"

	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/meaning"
)

// termSet holds the terms that both sides of a rewrite compute.
type termSet map[term.Term]bool

func sharedTerms(want, got term.Term) termSet {
	inWant, shared := termSet{}, termSet{}
	for _, t := range term.Reachable(want) {
		inWant[t] = true
	}
	for _, t := range term.Reachable(got) {
		if inWant[t] {
			shared[t] = true
		}
	}
	return shared
}

func (shared termSet) hasFloat(t term.Term) bool { return shared[t] && t.Kind().IsFloat() }

func (q *inquiry) needsAbstraction(goal term.Term) bool {
	return !isEnumerable(goal) && slices.ContainsFunc(term.Reachable(goal), q.shared.hasFloat)
}

// ruledOutAbstractly tries to show that the goal is false whatever the float
// operations that both sides share may give.
//
// It first forgets everything about the value that they come to, except whether
// it can be denormal. That query is small, and the same for every producer.
func (q *inquiry) ruledOutAbstractly(goal term.Term) bool {
	if cut, ok := q.bottleneck(goal); ok {
		anything := cut.Graph().Var(cut.Width(), cut.Uniform())
		if denormal := meaning.Flushed(cut).Ne(cut); q.unsat(q.coarse(denormal)) || q.unsat(denormal) {
			anything = meaning.Flushed(anything)
		}
		if q.unsat(term.Rewrite([]term.Term{goal}, func(t term.Term) (term.Term, bool) { return anything, t == cut })[0]) {
			return true
		}
	}
	return q.unsat(q.coarse(goal))
}

func (q *inquiry) coarse(goal term.Term) term.Term {
	return term.Rewrite([]term.Term{goal}, func(t term.Term) (term.Term, bool) {
		if !q.shared.hasFloat(t) {
			return t, false
		}
		return meaning.AnyResult(t), true
	})[0]
}

// bottleneck returns the last shared value through which alone the goal sees
// the shared float operations.
func (q *inquiry) bottleneck(goal term.Term) (term.Term, bool) {
	const mostTerms = 2000 // the search is quadratic
	terms := term.Reachable(goal)
	if len(terms) > mostTerms {
		return term.Term{}, false
	}
	var best term.Term
	fewest := len(terms)
	for _, cut := range terms {
		if width := cut.Width(); !q.shared[cut] || width != 16 && width != 32 && width != 64 {
			continue
		}
		if left := reachableAround(terms, cut); !slices.ContainsFunc(left, q.shared.hasFloat) && len(left) < fewest {
			best, fewest = cut, len(left)
		}
	}
	return best, best.Valid()
}

// reachableAround returns the terms that the last one reaches without passing the cut.
func reachableAround(terms []term.Term, cut term.Term) (left []term.Term) {
	root := terms[len(terms)-1]
	seen := make([]bool, root.ID()+1)
	seen[root.ID()] = true
	for _, t := range slices.Backward(terms) {
		if !seen[t.ID()] || t == cut {
			continue
		}
		left = append(left, t)
		for i := range t.Kind().Operands() {
			seen[t.Operand(i).ID()] = true
		}
	}
	return left
}
