package smt

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/term"
)

// query is one goal as SMT-LIB. Every term is a bit-vector there, booleans and floats included.
type query struct {
	goal     term.Term
	terms    []term.Term // all below the goal, operands first
	wave     bool        // varying terms stand once for each lane
	hasFloat bool

	unknowns  []unknown
	functions []string // declarations of the uninterpreted functions
	facts     []string // assertions of their values
	assertion string
}

// unknown is a constant that the solver chooses: a variable, or one lane of it.
type unknown struct {
	variable term.Term
	lane     int
}

func newQuery(goal term.Term) *query {
	q := &query{goal: goal, terms: term.Reachable(goal), wave: goal.CrossLane()}
	var b strings.Builder
	// Nested lets, because z3 4.8 takes quadratic time over a chain of define-funs.
	b.WriteString("(assert\n")
	lets := 0
	for _, t := range q.terms {
		q.hasFloat = q.hasFloat || t.Kind().IsFloat()
		switch {
		case t.Kind() == term.KindConst, q.wave && t.IsLane():
		case t.IsVar():
			for lane := range q.copies(t) {
				q.unknowns = append(q.unknowns, unknown{t, lane})
			}
		default:
			b.WriteString("(let (")
			for lane := range q.copies(t) {
				b.WriteString(call(q.name(t, lane), q.expression(t, lane)))
			}
			b.WriteString(")\n")
			lets++
		}
	}
	b.WriteString(call("=", "#b1", tree("bvor", q.names(goal, q.copies(goal)))))
	b.WriteString(strings.Repeat(")", lets+1))
	q.assertion = b.String()
	return q
}

// copies returns how many values of t the solver sees.
func (q *query) copies(t term.Term) int {
	if q.wave && !t.Uniform() {
		return term.Lanes
	}
	return 1
}

// name returns the symbol or literal for t in a lane.
func (q *query) name(t term.Term, lane int) string {
	if v, ok := t.Const(); ok {
		return literal(v, t.Width())
	}
	switch {
	case q.copies(t) == 1:
		return "t" + strconv.Itoa(q.number(t))
	case t.IsLane():
		return literal(uint64(lane), t.Width())
	}
	return "t" + strconv.Itoa(q.number(t)) + "_" + strconv.Itoa(lane)
}

// number counts terms within the query, so that equal goals from different graphs print alike.
func (q *query) number(t term.Term) int {
	i, _ := slices.BinarySearchFunc(q.terms, t, func(a, b term.Term) int { return a.ID() - b.ID() })
	return i
}

func (q *query) names(t term.Term, lanes int) []string {
	names := make([]string, lanes)
	for lane := range names {
		names[lane] = q.name(t, lane)
	}
	return names
}

// script returns the commands that replace the solver's last query by this one, and check it.
func (q *query) script() string {
	lines := slices.Concat([]string{"(pop 1)", "(push 1)"}, q.functions, q.facts)
	for _, u := range q.unknowns {
		name := q.name(u.variable, u.lane)
		lines = append(lines, call("declare-const", name, sortOf(u.variable.Width())))
		if u.variable.IsLane() {
			lines = append(lines, call("assert", call("bvult", name, literal(term.Lanes, 32))))
		}
	}
	return strings.Join(append(lines, q.assertion, q.checkCommand(), ""), "\n")
}

// checkCommand names the tactic that measured fastest. Floats go straight to gates, so that every
// answer rests on the one translation that the tests cover, and none on z3's folding of float constants.
func (q *query) checkCommand() string {
	if q.hasFloat {
		return "(check-sat-using (then fpa2bv simplify ackermannize_bv simplify bit-blast (if is-propositional sat smt)))"
	}
	return "(check-sat-using smt)"
}

func (q *query) modelRequest() string {
	names := []string{"true"} // The list may not be empty.
	for _, u := range q.unknowns {
		names = append(names, q.name(u.variable, u.lane))
	}
	return "(get-value (" + strings.Join(names, " ") + "))\n"
}

// parseModel reads the answer to modelRequest, in which each value is #b or #x and digits.
func (q *query) parseModel(answer string) (map[term.Term]*term.Column, error) {
	values := strings.Split(answer, "#")[1:]
	if len(values) != len(q.unknowns) {
		return nil, fmt.Errorf("unexpected model %.200q", answer)
	}
	model := map[term.Term]*term.Column{}
	for i, u := range q.unknowns {
		digits, _, _ := strings.Cut(values[i], ")")
		v, err := strconv.ParseUint("0"+digits, 0, u.variable.Width())
		if err != nil {
			return nil, fmt.Errorf("unexpected value %.80q in the model", "#"+digits)
		}
		if u.lane == 0 {
			model[u.variable] = new(term.Column)
			model[u.variable].Fill(v)
		}
		model[u.variable][u.lane] = v
	}
	if i := slices.IndexFunc(q.terms, term.Term.IsLane); i >= 0 && q.wave {
		numbers := new(term.Column)
		for lane := range numbers {
			numbers[lane] = uint64(lane)
		}
		model[q.terms[i]] = numbers
	}
	return model, nil
}
