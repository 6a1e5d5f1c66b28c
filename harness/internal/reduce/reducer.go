package reduce

import (
	"context"
	"slices"

	"github.com/difftest/difftest/harness/internal/subject"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/oracle"
)

// maxRounds ends a search that keeps finding small gains. Most are over in three.
const maxRounds = 24

// Reducer reduces the failures of one subject. Like its judge, it is for one goroutine.
type Reducer struct {
	Subject subject.Subject
	Judge   *oracle.Judge
	// Packed lets candidates share a function, which is faster but suits only generated cases.
	Packed bool
}

// Shrink removes from each trial all that its failure does not need. The verdict and its reason stay.
func (r Reducer) Shrink(ctx context.Context, trials []Trial) ([]Trial, error) {
	return r.reduce(ctx, trials, shrinkEdits, func(_, _ Trial) bool { return true })
}

// Polish gives shrunk trials the simplest constants, processor and names that same accepts.
func (r Reducer) Polish(ctx context.Context, trials []Trial, same func(original, candidate Trial) bool) ([]Trial, error) {
	return r.reduce(ctx, trials, polishEdits, same)
}

// Alone runs each function by itself.
func (r Reducer) Alone(ctx context.Context, funcs []*prog.Func) ([]Trial, error) {
	r.Packed = false
	return r.run(ctx, funcs)
}

func (r Reducer) reduce(ctx context.Context, trials []Trial, editsOf func(*base, constants) []edit, same func(a, b Trial) bool) ([]Trial, error) {
	searches := make([]*search, len(trials))
	for i, t := range trials {
		searches[i] = newSearch(t,
			func(b *base) []edit { return editsOf(b, findConstants(r.Judge, b)) },
			func(c Trial) bool {
				return c.Outcome.Verdict == t.Outcome.Verdict && c.Reason() == t.Reason() && same(t, c)
			})
	}
	open := slices.Clone(searches)
	for round := 0; round < maxRounds && len(open) > 0; round++ {
		if err := r.round(ctx, open); err != nil {
			return nil, err
		}
		for _, s := range open {
			s.advance()
		}
		open = slices.DeleteFunc(open, func(s *search) bool { return s.done })
	}
	reduced := make([]Trial, len(trials))
	for i, s := range searches {
		reduced[i] = s.best
	}
	return reduced, nil
}

// round tries the candidates of all searches.
func (r Reducer) round(ctx context.Context, searches []*search) error {
	var funcs []*prog.Func
	var owners []*search
	for _, s := range searches {
		if s.best.Output.Settled {
			if err := r.firstFailure(ctx, s); err != nil {
				return err
			}
			continue
		}
		for _, f := range s.untried() {
			funcs, owners = append(funcs, f), append(owners, s)
		}
	}
	trials, err := r.run(ctx, funcs)
	for i, t := range trials {
		owners[i].record(t)
	}
	return err
}

func (r Reducer) run(ctx context.Context, funcs []*prog.Func) ([]Trial, error) {
	if len(funcs) == 0 {
		return nil, nil
	}
	rewrite := r.Subject.Rewrite
	if r.Packed {
		rewrite = r.Subject.RewritePacked
	}
	outputs, err := rewrite(ctx, funcs)
	if err != nil {
		return nil, err
	}
	trials := make([]Trial, len(funcs))
	for i, f := range funcs {
		trials[i] = Trial{f, outputs[i], subject.Judge(r.Judge, f, outputs[i])}
	}
	return trials, nil
}

// firstFailure is a round for a case that ends the tool's process. Each candidate that fails would cost a process of
// its own, so it stops at the most promising one that does.
func (r Reducer) firstFailure(ctx context.Context, s *search) error {
	for funcs := s.untried(); len(funcs) > 0; {
		i, output, err := r.Subject.FirstFailure(ctx, funcs)
		if err != nil || i < 0 {
			return err
		}
		t := Trial{funcs[i], output, subject.Judge(r.Judge, funcs[i], output)}
		if funcs = funcs[i+1:]; s.record(t) || t.Outcome.Verdict == result.Timeout {
			for _, f := range funcs {
				s.forget(f)
			}
			break
		}
	}
	return nil
}
