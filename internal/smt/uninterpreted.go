package smt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/term"
)

// The approximate functions have no formula, and z3's circuit for a float remainder has millions of
// gates. Both are uninterpreted functions: what is proved for any function holds for the real one.

// functionOf names the uninterpreted function that t applies, if it applies one.
func functionOf(t term.Term) (string, bool) {
	switch t.Kind() {
	case term.KindApprox:
		return fmt.Sprintf("approx%d_f%d", t.ApproxFn(), t.Width()), true
	case term.KindFRem:
		return fmt.Sprintf("frem_f%d", t.Width()), true
	default:
		return "", false
	}
}

// uninterpreted declares t's function and applies it.
func (q *query) uninterpreted(t term.Term, operands ...string) string {
	name, _ := functionOf(t)
	sort := sortOf(t.Width())
	declaration := call("declare-fun", name, "("+strings.Repeat(sort, len(operands))+")", sort)
	if !slices.Contains(q.functions, declaration) {
		q.functions = append(q.functions, declaration)
	}
	return call(name, operands...)
}

// learn asserts the true value of each uninterpreted function at the operands that e has just
// computed. It reports whether any of them is new.
func (q *query) learn(e *term.Evaluator) bool {
	known := len(q.facts)
	for _, t := range q.terms {
		name, ok := functionOf(t)
		if !ok {
			continue
		}
		for lane := range q.copies(t) {
			q.facts = append(q.facts, fact(name, t, e, lane))
		}
	}
	slices.Sort(q.facts)
	q.facts = slices.Compact(q.facts)
	return len(q.facts) > known
}

// fact asserts that the function gives t's value for t's operands, in one slot of e.
func fact(function string, t term.Term, e *term.Evaluator, slot int) string {
	operands := make([]string, t.Kind().Operands())
	for i := range operands {
		operands[i] = literal(e.Value(t.Operand(i))[slot], t.Width())
	}
	return call("assert", call("=", call(function, operands...), literal(e.Value(t)[slot], t.Width())))
}
