package smt

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/difftest/difftest/internal/term"
)

func TestSolve(t *testing.T) {
	g := term.NewGraph()
	x, y, u := g.Var(32, false), g.Var(32, false), g.Var(32, true)
	h, k := g.Var(16, false), g.Var(16, false)
	b := g.Var(3, false)
	keep, flush := term.Round{}, term.Round{Flush: true}
	tests := []struct {
		name string
		goal term.Term
		want term.Status
	}{
		{"false", g.Bool(false), term.Unsat},
		{"true", g.Bool(true), term.Sat},
		{"a variable", g.Var(1, false), term.Sat},
		{"De Morgan", x.And(y).Not().Ne(x.Not().Or(y.Not())), term.Unsat},
		{"one input in 2^32", x.Mul(x.K(0x9e3779b1)).Eq(x.K(12345)), term.Sat},
		{"odd width", b.Mul(b).Eq(b.K(4)), term.Sat},
		{"the last lane", g.Lane().Eq(x.K(63)), term.Sat},
		{"no lane 64", x.K(63).ULt(g.Lane()), term.Unsat},
		{"a ballot holds its lanes", x.ULt(y).Ballot().IsZero().And(x.ULt(y)), term.Unsat},
		{"lanes differ", x.Permute(x.K(5)).Ne(x).And(g.Lane().Eq(x.K(40))), term.Sat},
		{"a lane equals itself", x.Permute(x.K(5)).Ne(x).And(g.Lane().Eq(x.K(5))), term.Unsat},
		{"uniform in a wave", u.Eq(g.Lane()).Ballot().PopCount().Eq(g.Const(64, 2)), term.Unsat},
		{"doubling", h.FMul(h.K(0x4000), flush).Ne(h.FAdd(h, flush)), term.Unsat},
		{"scaling is multiplying", h.FScale(x.K(1<<32-1), flush).Ne(h.FMul(h.K(0x3800), flush)), term.Unsat},
		{"flushed before rounding to a denormal", h.FMul(k, keep).Eq(h.K(0x0400)).And(h.FMul(k, flush).IsZero()), term.Sat},
		{"one NaN", h.K(0x7c00).ULt(h.FAdd(k, keep).And(h.K(0x7fff))).And(h.FAdd(k, keep).Ne(h.K(0x7e00))), term.Unsat},
		{"equal operands of log2", h.Eq(k).And(h.Approx(term.Log2).Ne(k.Approx(term.Log2))), term.Unsat},
		{"log2 is not exp2", h.Approx(term.Log2).Ne(h.Approx(term.Exp2)), term.Sat},
		{"a value of log2 is learnt", h.Eq(h.K(0x4800)).And(h.Approx(term.Log2).Ne(h.K(0x4200))), term.Unsat},
		{"no invented value of exp2", h.Approx(term.Exp2).Eq(h.K(0xbc00)), term.Unknown},
	}
	s := newSolver(t, Options{Timeout: time.Minute})
	for _, test := range tests {
		answer, err := s.Solve(t.Context(), test.goal)
		if err != nil || answer.Status != test.want {
			t.Errorf("%s: got %v (%s), error %v; want %v", test.name, answer.Status, answer.Reason, err, test.want)
		} else if answer.Status == term.Sat {
			checkModel(t, test.goal, answer.Model)
		}
	}
}

func checkModel(t *testing.T, goal term.Term, model map[term.Term]*term.Column) {
	t.Helper()
	var e term.Evaluator
	e.Plan(goal)
	for _, v := range e.Vars() {
		*e.Set(v) = *model[v]
	}
	e.Run()
	if holds := e.Value(goal).Ballot(); holds == 0 || !goal.CrossLane() && holds != ^uint64(0) {
		t.Errorf("%v holds in slots %#x of its model", goal, holds)
	}
}

func hardGoal() term.Term {
	g := term.NewGraph()
	x, y := g.Var(64, false), g.Var(64, false)
	return x.UDiv(y).Mul(y).Add(x.URem(y)).Ne(x)
}

// Goals of different widths are different queries, which the solver cannot answer from memory.
func easyGoal(width int) term.Term {
	x := term.NewGraph().Var(width, false)
	return x.Add(x).Ne(x.Shl(x.K(1)))
}

func TestSolverOutlivesTimeoutAndDeath(t *testing.T) {
	s := newSolver(t, Options{Timeout: 200 * time.Millisecond})
	expect := func(goal term.Term, want term.Status, reason string) {
		t.Helper()
		answer, err := s.Solve(t.Context(), goal)
		if err != nil || answer.Status != want || !strings.Contains(answer.Reason, reason) {
			t.Fatalf("got %+v, error %v; want %v because %q", answer, err, want, reason)
		}
	}
	expect(hardGoal(), term.Unknown, "more than 200ms")
	s.timeout = time.Minute
	expect(easyGoal(32), term.Unsat, "")
	s.process.Close()
	expect(easyGoal(16), term.Unknown, "crashed")
	expect(easyGoal(16), term.Unsat, "")
}

func TestSolveStopsWithItsContext(t *testing.T) {
	s := newSolver(t, Options{Timeout: time.Hour})
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if _, err := s.Solve(ctx, hardGoal()); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got error %v, want the context's", err)
	}
}

func TestMissingSolver(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if _, err := New(Options{}); !errors.Is(err, ErrNotFound) {
		t.Errorf("got error %v, want ErrNotFound", err)
	}
}

func TestBrokenSolver(t *testing.T) {
	// answering greets as z3 does, and then gives the same reply to every request.
	answering := func(reply string) string {
		return `reply='(:name "Z3")'
while read -r line; do
	case "$line" in *'(echo'*) echo "$reply"; echo 'end of answer'; reply='` + reply + `';; esac
done`
	}
	for script, want := range map[string]string{
		"echo usage: cat":           "does not answer as z3 does",
		answering(`(error "oops")`): "unexpected answer",
		answering("sat"):            "unexpected model",
	} {
		path := filepath.Join(t.TempDir(), "z3")
		if err := os.WriteFile(path, []byte("#!/bin/sh\n"+script+"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
		_, err := newSolver(t, Options{Path: path}).Solve(t.Context(), easyGoal(32))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want %q", err, want)
		}
	}
}

func BenchmarkIntegerQuery(b *testing.B) {
	s, goal := newSolver(b, Options{}), easyGoal(32)
	for b.Loop() {
		if answer, err := s.Solve(b.Context(), goal); err != nil || answer.Status != term.Unsat {
			b.Fatal(answer, err)
		}
	}
}
