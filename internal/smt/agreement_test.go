package smt

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/internal/term/termtest"
	"github.com/difftest/difftest/internal/testenv"
)

var rounds = flag.Int("rounds", 3, "rounds of every operation in TestSolverAgreesWithEvaluator")

func newSolver(t testing.TB, o Options) *Solver {
	t.Helper()
	if o.Path == "" {
		o.Path = testenv.Tool(t, "z3")
	}
	s, err := New(o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

// The operands are variables, so the graph folds nothing and each kind reaches the printer. Only in
// the script do they become constants.
func TestSolverAgreesWithEvaluator(t *testing.T) {
	s := newSolver(t, Options{})
	if err := s.start(t.Context()); err != nil {
		t.Fatal(err)
	}
	rng := rand.New(rand.NewPCG(1, 1))
	covered := map[term.Kind]bool{}
	for range *rounds {
		for _, width := range []int{1, 16, 32, 64, 1 + rng.IntN(64)} {
			for _, op := range termtest.Ops(rng, width) {
				result, _ := op.Apply(term.NewGraph())
				for _, u := range term.Reachable(result) {
					covered[u.Kind()] = true
				}
				checkAgreement(t, s, rng, op.Name, result)
			}
		}
	}
	for kind := term.KindConst; kind < term.KindEnd; kind++ {
		if !covered[kind] {
			t.Errorf("no test covers %v", kind)
		}
	}
}

func checkAgreement(t *testing.T, s *Solver, rng *rand.Rand, name string, result term.Term) {
	t.Helper()
	want := result.Graph().Var(result.Width(), false)
	differs := result.Ne(want)
	q := newQuery(differs)
	var e term.Evaluator
	e.Plan(differs, result)
	termtest.FillWave(rng, &e)
	e.Run()
	*e.Set(want) = *e.Value(result)

	slots := 6
	if q.wave {
		slots = 1
	}
	for range slots {
		slot := rng.IntN(term.Lanes)
		if got := askPinned(t, s, q, &e, slot); got != "unsat" {
			t.Errorf("%s, %v: z3 says %s to a value other than the evaluator's, for %s", name, result, got, describe(&e, slot))
		}
	}
	if rng.IntN(4) == 0 { // A contradictory script would pass the test above.
		e.Set(want)[7] ^= 1
		if got := askPinned(t, s, q, &e, 7); got != "sat" {
			t.Errorf("%s, %v: z3 says %s to a wrong value, for %s", name, result, got, describe(&e, 7))
		}
	}
}

// askPinned checks q with each unknown defined as its value in e: in one slot, or in all for a wave.
func askPinned(t *testing.T, s *Solver, q *query, e *term.Evaluator, slot int) string {
	t.Helper()
	lines := append([]string{"(pop 1)(push 1)"}, q.functions...)
	for _, u := range q.unknowns {
		if q.wave {
			slot = u.lane
		}
		width := u.variable.Width()
		lines = append(lines, call("define-fun", q.name(u.variable, u.lane), "()", sortOf(width), literal(e.Value(u.variable)[slot], width)))
	}
	lines = append(lines, factsAt(q, e, slot)...)
	answer, err := s.ask(t.Context(), strings.Join(append(lines, q.assertion, q.checkCommand()), "\n"))
	if err != nil {
		t.Fatal(err, answer)
	}
	return answer
}

// factsAt tells z3 one value of each uninterpreted function. What is tested there is the special
// cases around the function.
func factsAt(q *query, e *term.Evaluator, slot int) []string {
	var facts []string
	for _, u := range q.terms {
		if name, ok := functionOf(u); ok {
			facts = append(facts, fact(name, u, e, slot))
		}
	}
	return facts
}

func describe(e *term.Evaluator, slot int) string {
	var values []string
	for _, v := range e.Vars() {
		values = append(values, fmt.Sprintf("%v = %#x", v, e.Value(v)[slot]))
	}
	return strings.Join(values, ", ")
}
