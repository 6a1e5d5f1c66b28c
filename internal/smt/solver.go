// Package smt asks z3 whether a term can be true.
//
// It prints the graph that the evaluator runs, so proofs and tests share one semantics. Every model
// is replayed on the evaluator before it is returned.
package smt

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/difftest/difftest/internal/proc"
	"github.com/difftest/difftest/internal/term"
)

// DefaultTimeout is the limit on a query when Options.Timeout is 0.
const DefaultTimeout = 10 * time.Second

const (
	startTimeout = 10 * time.Second
	memoryLimit  = "-memory:2048" // MiB; past it z3 gives up, and the answer is unknown
	maxAnswer    = 16 << 20

	// maxRounds bounds how often a query is asked again with more values of its uninterpreted functions.
	maxRounds = 16

	// We never read the results that SMT-LIB leaves open, so z3 may fix them instead of searching
	// them. The push is for the first query, which like all others starts by popping the last.
	greeting = "(set-option :rewriter.hi_fp_unspecified true)\n(push 1)\n(get-info :name)\n"

	endRequest = "(echo \"end of answer\")\n"
	endAnswer  = "end of answer\n"
)

// ErrNotFound is New's error when there is no z3.
var ErrNotFound = errors.New("z3 not found")

// Options configure a Solver. The zero value is the default.
type Options struct {
	Path    string        // the z3 program; found on PATH if empty
	Timeout time.Duration // wall time for one query, after which the answer is unknown
}

// Solver drives one z3 process, which it starts on first use and replaces when it hangs or dies.
// It is not safe for concurrent use.
type Solver struct {
	path      string
	timeout   time.Duration
	process   *proc.Process
	evaluator term.Evaluator
	// unsat holds the hashes of the queries that had no model. Instances of one rule often ask the same.
	unsat map[[sha256.Size]byte]bool
}

// New finds z3. The caller must Close the Solver.
func New(o Options) (*Solver, error) {
	if o.Path == "" {
		o.Path = "z3"
	}
	if o.Timeout <= 0 {
		o.Timeout = DefaultTimeout
	}
	path, err := exec.LookPath(o.Path)
	if err != nil {
		return nil, fmt.Errorf("%w: install it with \"apt install z3\" or \"brew install z3\" (%w)", ErrNotFound, err)
	}
	return &Solver{path: path, timeout: o.Timeout, unsat: map[[sha256.Size]byte]bool{}}, nil
}

// Close ends the solver's process. A later query starts another.
func (s *Solver) Close() {
	if s.process != nil {
		s.process.Close()
		s.process = nil
	}
}

// Solve asks whether the boolean goal can be true.
//
// If goal looks across lanes, its variables are those of one wave and it must be true in some lane.
// Otherwise each variable has one value, which fills its column in the model.
//
// A query that is too hard, or that kills z3, is Unknown. The error is for a z3 that does not work
// at all, or is ctx's.
func (s *Solver) Solve(ctx context.Context, goal term.Term) (term.Answer, error) {
	if goal.Width() != 1 {
		return term.Answer{}, fmt.Errorf("the goal has %d bits, not 1", goal.Width())
	}
	if v, ok := goal.Const(); ok {
		if v == 0 {
			return term.Answer{Status: term.Unsat}, nil
		}
		return term.Answer{Status: term.Sat, Model: map[term.Term]*term.Column{}}, nil
	}
	q := newQuery(goal)
	key := sha256.Sum256([]byte(q.script()))
	if s.unsat[key] {
		return term.Answer{Status: term.Unsat}, nil
	}
	if err := s.start(ctx); err != nil {
		return term.Answer{}, err
	}

	// z3 is killed at the deadline, since it does not notice its own timeout in every phase.
	limited, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	answer, err := s.refine(limited, q)
	if err == nil {
		if answer.Status == term.Unsat {
			s.unsat[key] = true
		}
		return answer, nil
	}
	s.Close()
	switch {
	case ctx.Err() != nil:
		return term.Answer{}, ctx.Err()
	case limited.Err() != nil:
		return term.Answer{Reason: fmt.Sprintf("z3 took more than %v", s.timeout)}, nil
	case errors.Is(err, proc.ErrExited):
		return term.Answer{Reason: "z3 crashed or ran out of memory"}, nil
	}
	return term.Answer{}, fmt.Errorf("%s: %w", s.path, err)
}

func (s *Solver) start(ctx context.Context) error {
	if s.process != nil {
		return nil
	}
	process, err := proc.Start(proc.Command{Path: s.path, Args: []string{"-in", "-smt2", memoryLimit}, MaxOutput: maxAnswer})
	if err != nil {
		return fmt.Errorf("starting z3: %w", err)
	}
	s.process = process

	limited, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	name, err := s.ask(limited, greeting)
	if err == nil && strings.Contains(name, "Z3") {
		return nil
	}
	s.Close()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("%s does not answer as z3 does: it wrote %.80q", s.path, name)
}

func (s *Solver) ask(ctx context.Context, request string) (string, error) {
	answer, err := s.process.Ask(ctx, []byte(request+endRequest), []byte(endAnswer))
	return strings.TrimSpace(string(answer)), err
}

// refine asks until a model holds on the evaluator. z3 is free to invent values for uninterpreted
// functions; each model that rests on such a value teaches it the true one.
func (s *Solver) refine(ctx context.Context, q *query) (term.Answer, error) {
	for range maxRounds {
		answer, err := s.check(ctx, q)
		if err != nil || answer.Status != term.Sat || s.holds(q.goal, answer.Model) {
			return answer, err
		}
		if !q.learn(&s.evaluator) {
			return term.Answer{Reason: "z3's model does not hold on the evaluator"}, nil
		}
	}
	return term.Answer{Reason: "it depends on values of frem or of an approximate function, which z3 does not know"}, nil
}

func (s *Solver) check(ctx context.Context, q *query) (term.Answer, error) {
	status, err := s.ask(ctx, q.script())
	if err != nil {
		return term.Answer{}, err
	}
	switch {
	case status == "unsat":
		return term.Answer{Status: term.Unsat}, nil
	case status == "sat":
		values, err := s.ask(ctx, q.modelRequest())
		if err != nil {
			return term.Answer{}, err
		}
		model, err := q.parseModel(values)
		return term.Answer{Status: term.Sat, Model: model}, err
	case status == "unknown":
		return term.Answer{Reason: "z3 gave up"}, nil
	case strings.Contains(status, "memory"):
		return term.Answer{}, proc.ErrExited // Its state cannot be trusted, so treat it as dead.
	}
	return term.Answer{}, fmt.Errorf("unexpected answer %.200q", status)
}

func (s *Solver) holds(goal term.Term, model map[term.Term]*term.Column) bool {
	e := &s.evaluator
	e.Plan(goal)
	for v, values := range model {
		*e.Set(v) = *values
	}
	e.Run()
	return e.Value(goal).Ballot() != 0
}
