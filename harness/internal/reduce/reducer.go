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
	// Packed lets the candidates of Reduce share a function, which is faster but suits only generated cases.
	Packed bool
	// Cautious stops Canonicalize from trying other constants and opcodes.
	Cautious bool
}

// Moves are the edits that a search may try on a case: Deletions or Simplifications.
type Moves func(*base, constants) []edit

// Reduce keeps every move with which a trial still fails in the same way, until there is none or enough is satisfied.
// enough may be nil.
func (r Reducer) Reduce(ctx context.Context, moves Moves, trials []Trial, enough func(Trial) bool) ([]Trial, error) {
	searches := make([]*search, len(trials))
	for i, t := range trials {
		searches[i] = newSearch(t, r.editsBy(moves), t.failsLike)
	}
	return r.finish(ctx, searches, enough)
}

// Locate cuts a case that crashes after the first instruction that makes it do so. That takes one run, or for a long
// function a few that each narrow the range.
func (r Reducer) Locate(ctx context.Context, t Trial) (Trial, error) {
	b := newBase(t.Before)
	samples := max(maxVolume/len(b.Insts), minPlaces)
	for low, high := 0, len(b.Insts)-1; low < high; {
		var prefixes []*prog.Func
		var ends []int
		step := (high - low + samples - 1) / samples
		for i := low; i < high; i += step {
			if f := b.apply(endAfter(b, i)); isValid(f) {
				prefixes, ends = append(prefixes, f), append(ends, i)
			}
		}
		found, _, err := r.firstFailure(ctx, prefixes, t.failsLike)
		if err != nil {
			return t, err
		}
		passed := len(ends)
		if found != nil {
			passed = slices.Index(prefixes, found.Before)
			t, high = *found, ends[passed]
		}
		if step == 1 || passed == 0 {
			break
		}
		low = ends[passed-1] + 1
	}
	return t, nil
}

// Canonicalize makes each trial as small and plain as the caller allows: the fewest instructions and modifiers, the simplest
// constants, mode, processor and names. The verdict and its reason stay. Each result has failed in a function of its own;
// it is nil for a trial that came to fail only among neighbours.
func (r Reducer) Canonicalize(ctx context.Context, trials []Trial, allows func(i int, candidate Trial) bool) ([]*Trial, error) {
	// Which trials are reduced together depends on timing, and so must not matter.
	r.Packed = false
	edits := canonicalEdits
	if !r.Cautious {
		edits = func(b *base, known constants) []edit { return append(canonicalEdits(b, known), substitutions(b)...) }
	}
	searches := make([]*search, len(trials))
	for i, t := range trials {
		searches[i] = newSearch(t, r.editsBy(edits), func(c Trial) bool { return t.failsLike(c) && allows(i, c) })
	}
	if _, err := r.finish(ctx, searches, nil); err != nil {
		return nil, err
	}
	// Processors come last, because each takes a process of its own.
	confirmed := make([]*Trial, len(trials))
	for _, move := range otherProcessors {
		var funcs []*prog.Func
		var places []int
		for i, s := range searches {
			if f := move(s.best.Before); f != nil && confirmed[i] == nil {
				funcs, places = append(funcs, f), append(places, i)
			}
		}
		alone, err := r.run(ctx, funcs)
		if err != nil {
			return nil, err
		}
		for k, i := range places {
			if searches[i].accepts(alone[k]) {
				confirmed[i] = &alone[k]
			}
		}
	}
	return confirmed, nil
}

func (r Reducer) editsBy(moves Moves) func(*base) []edit {
	return func(b *base) []edit { return moves(b, findConstants(r.Judge, b)) }
}

// finish runs the searches to their ends.
func (r Reducer) finish(ctx context.Context, searches []*search, enough func(Trial) bool) ([]Trial, error) {
	open := slices.Clone(searches)
	for round := 0; round < maxRounds && len(open) > 0; round++ {
		if err := r.round(ctx, open); err != nil {
			return nil, err
		}
		for _, s := range open {
			s.advance()
		}
		open = slices.DeleteFunc(open, func(s *search) bool { return s.done || enough != nil && enough(s.best) })
	}
	reduced := make([]Trial, len(searches))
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
		if s.best.endsProcess() {
			// Each candidate that fails would cost a process of its own, so it stops at the most promising one that does.
			_, rest, err := r.firstFailure(ctx, s.untried(), s.record)
			if err != nil {
				return err
			}
			s.forget(rest)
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

// Confirm runs and judges the functions. A failure among neighbours counts only if it is one alone too.
func (r Reducer) Confirm(ctx context.Context, funcs []*prog.Func) ([]Trial, error) {
	trials, err := r.run(ctx, funcs)
	var doubtful []*prog.Func
	for _, t := range trials {
		if t.Output.Packed && t.Outcome.Verdict.Fails(false) {
			doubtful = append(doubtful, t.Before)
		}
	}
	if err != nil || len(doubtful) == 0 {
		return trials, err
	}
	r.Packed = false
	alone, err := r.run(ctx, doubtful)
	for _, t := range alone {
		trials[slices.Index(funcs, t.Before)] = t
	}
	return trials, err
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

// maxDetours bounds the other failures that one call of firstFailure works its way past.
const maxDetours = 4

// firstFailure returns the first function that ends the tool's process in the wanted way, if any, and those that it
// did not get to.
func (r Reducer) firstFailure(ctx context.Context, funcs []*prog.Func, wanted func(Trial) bool) (*Trial, []*prog.Func, error) {
	for detours := 0; len(funcs) > 0 && detours <= maxDetours; detours++ {
		i, output, err := r.Subject.FirstFailure(ctx, funcs)
		if err != nil || i < 0 {
			return nil, nil, err
		}
		t := Trial{funcs[i], output, subject.Judge(r.Judge, funcs[i], output)}
		if funcs = funcs[i+1:]; wanted(t) {
			return &t, funcs, nil
		} else if t.Outcome.Verdict == result.Timeout {
			break
		}
	}
	return nil, funcs, nil
}
