package harness

import (
	"cmp"
	"context"
	"slices"

	"github.com/difftest/difftest/harness/internal/backend"
	"github.com/difftest/difftest/harness/internal/subject"
	"github.com/difftest/difftest/harness/internal/triage"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/oracle"
)

// A baseline is the last subject. Each failing case is compared with it before anything is reduced, so no id has a
// say in what is new. The baseline's own findings are what the other builds have fixed.

func (s *runState) isBaseline(i int) bool { return s.Baseline != nil && i == len(s.subjects)-1 }

// groupAgainstBaseline is Triage.Group for subject i, an LLVM, in a run with a baseline.
func (s *runState) groupAgainstBaseline(ctx context.Context, i int, cases []triage.Case) ([]triage.Finding, error) {
	find := s.inherited
	if s.isBaseline(i) {
		find = s.unfixed
	}
	old, err := find(ctx, cases)
	if err != nil {
		return nil, err
	}
	var changed []triage.Case
	var positions []int
	type key struct {
		verdict result.Verdict
		pass    string
	}
	alike := map[key][]int{}
	for k, c := range cases {
		if !old[k] {
			changed, positions = append(changed, c), append(positions, k)
		} else if !s.isBaseline(i) {
			kind := key{c.Outcome.Verdict, c.Before.Pass}
			alike[kind] = append(alike[kind], k)
		}
	}
	found, err := s.triages[i].Group(ctx, changed)
	if err != nil {
		return nil, err
	}
	for k := range found {
		f := &found[k]
		for n, at := range f.Cases {
			f.Cases[n] = positions[at]
		}
		if s.isBaseline(i) {
			markFixed(&f.Finding)
		}
	}
	// What the baseline has too is not worth reducing: it gets a row for each pass and verdict.
	for _, members := range alike {
		first := slices.MinFunc(members, func(a, b int) int { return cmp.Compare(cases[a].Index, cases[b].Index) })
		example, err := triage.New(s.subjects[i], triage.Options{}).Group(ctx, cases[first:first+1])
		if err != nil {
			return nil, err
		}
		example[0].Hits, example[0].Cases, example[0].Func = len(members), members, nil // Nor is it replayed.
		s.markInherited(&example[0].Finding)
		found = append(found, example[0])
	}
	return found, nil
}

func markFixed(f *result.Finding) { f.Known, f.Baseline = true, result.Fixed }

func (s *runState) markInherited(f *result.Finding) {
	f.ID, f.Aliases = result.IDOf("baseline "+f.Verdict.String()+" "+f.Pass), nil
	f.BySubject = map[string]result.Verdict{s.subjects[len(s.subjects)-1].Name(): f.Verdict}
	f.Known, f.Baseline, f.Title = true, result.Inherited, "fails in the same way under the baseline, in "+f.Pass
}

// failing returns the programs of the cases, with nil for each that does not fail.
func (s *runState) failing(cases []triage.Case) []*prog.Func {
	funcs := make([]*prog.Func, len(cases))
	for k, c := range cases {
		if c.Outcome.Verdict.Fails(s.Strict) {
			funcs[k] = c.Before
		}
	}
	return funcs
}

// inherited says which cases fail in the same way under the baseline: with the same message, or with an output that
// computes the same. So an old bug cannot hide a new one in the same case.
func (s *runState) inherited(ctx context.Context, cases []triage.Case) ([]bool, error) {
	same, judge := make([]bool, len(cases)), oracle.NewThoroughJudge()
	err := tryOn(ctx, s.subjects[len(s.subjects)-1], s.failing(cases), func(k int, out subject.Output, verdict result.Verdict) {
		own := cases[k].Output
		switch {
		case verdict != cases[k].Outcome.Verdict:
		case out.Settled || own.Settled:
			same[k] = out.Settled == own.Settled && out.Reason == own.Reason
		default:
			// Each output keeps the meaning that its own release gives it.
			between := judge.Check(out.After, own.After).Verdict
			same[k] = between.Judged() && !between.Fails(false)
		}
	})
	return same, err
}

// unfixed says which of the baseline's cases are not known to pass under every other LLVM.
func (s *runState) unfixed(ctx context.Context, cases []triage.Case) ([]bool, error) {
	passes, remains := make([]bool, len(cases)), make([]bool, len(cases))
	for _, other := range s.subjects[:len(s.subjects)-1] {
		if majorOf(other) == 0 {
			continue
		}
		err := tryOn(ctx, other, s.failing(cases), func(k int, _ subject.Output, verdict result.Verdict) {
			passes[k], remains[k] = passes[k] || verdict.Judged(), remains[k] || verdict.Fails(s.Strict)
		})
		if err != nil {
			return nil, err
		}
	}
	for k := range remains {
		remains[k] = remains[k] || !passes[k]
	}
	return remains, nil
}

// checkAgainstBaseline runs every LLVM, and last the baseline, on a unit of whole programs.
func (c *Check) checkAgainstBaseline(ctx context.Context, s *runState, pool backend.Pool, u backend.Unit) error {
	outcomes := make([][]backend.Outcome, len(s.subjects))
	for i, tools := range append(slices.Clone(c.LLVM), c.Baseline) {
		runner := c.runner(s, i, tools, pool)
		runner.SiftsLater = true // Cases are compared as they came.
		runner.Report = func(o backend.Outcome) error {
			s.mu.Lock()
			defer s.mu.Unlock()
			outcomes[i] = append(outcomes[i], o)
			return nil
		}
		if err := runner.Run(ctx, u); err != nil {
			return err
		}
	}
	return s.bookAll(ctx, outcomes)
}

// bookAll adds each subject's outcomes on the same functions, and marks what the baseline has too.
func (s *runState) bookAll(ctx context.Context, bySubject [][]backend.Outcome) error {
	type key struct{ function, pass, codegen string }
	keyOf := func(o backend.Outcome) key { return key{o.Function.Function, o.Pass, o.Codegen} }
	outcomes, last := make([]map[key]backend.Outcome, len(bySubject)), len(bySubject)-1
	for i, list := range bySubject {
		outcomes[i] = map[key]backend.Outcome{}
		for _, o := range list {
			outcomes[i][keyOf(o)] = o
		}
	}
	for i := range outcomes {
		for _, o := range bySubject[i] {
			k := keyOf(o)
			unfixed := func(others map[key]backend.Outcome) bool {
				other, ran := others[k]
				return !ran || !other.Verdict.Judged() || other.Verdict.Fails(s.Strict)
			}
			fails := o.Verdict.Fails(s.Strict)
			fixed := i == last && fails && !slices.ContainsFunc(outcomes[:last], unfixed)
			inherited := i < last && fails && failAlike(o.Found, outcomes[last][k].Found)
			if fixed || i < last && !inherited {
				if err := o.Sift(ctx, new(oracle.ProgramJudge)); err != nil {
					return err
				}
			}
			switch {
			case s.Baseline == nil:
			case fixed:
				markFixed(o.Found)
			case i == last:
				o.Found, o.Finding = nil, ""
			case inherited:
				shown := *o.Found
				s.markInherited(&shown)
				o.Found, o.Finding = &shown, shown.ID
			case fails && outcomes[last][k].Function.Function != "":
				o.Found.BySubject = map[string]result.Verdict{s.subjects[last].Name(): outcomes[last][k].Verdict}
			}
			if err := s.book(i, o); err != nil {
				return err
			}
		}
	}
	return nil
}

// failAlike compares two findings on one whole program, which gets the same inputs under every LLVM.
func failAlike(a, b *result.Finding) bool {
	return b != nil && a.Verdict == b.Verdict && a.Title == b.Title && a.Got == b.Got && slices.Equal(a.Inputs, b.Inputs)
}
