// Package mirpair judges MIR against MIR: it runs both on the wave machine from one state, and compares what they do.
//
// Where the two agree bit for bit, the second has made one of the first's choices, and nothing more is asked. Only
// where they differ is the first run again, to follow which bits it leaves open.
package mirpair

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog/code"
	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/internal/prog/trial"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/oracle/internal/aim"
	"github.com/difftest/difftest/oracle/internal/meaning"
	"github.com/difftest/difftest/oracle/internal/wave"
)

// side is one of the two programs.
type side struct {
	*wave.Program
	object  *code.Object
	routine *code.Routine
	// watched holds its places of the judge's leftovers.
	watched []code.Place
}

// judge is one trial under way.
type judge struct {
	ctx           context.Context
	trial         *trial.Pass
	before, after side
	launches      *aim.Launches
	launched      bool
	types         []*module.Type
	// leftovers name the registers that are written and never read. They count where there is no other result.
	leftovers []string

	noWaits, noConvention, weakFences bool
	work                              int
}

// outcome is what one input shows.
type outcome uint8

const (
	agreed       outcome = iota
	blank                // there is no result to compare
	dropped              // the first side does not get to its end
	unmodelled           // a side reaches an instruction that cannot be run
	inconclusive         // the sides differ, and it cannot be said that they must not
	doubtful             // wrong, on a disputed fact
	wrong
	outcomes
)

// The effort of a trial, in instructions that a wave runs.
const (
	launchedWork, ownWork   = 240_000, 24_000
	runCost                 = 30
	leastInputs, mostInputs = 9, 400
	launchedSteps, ownSteps = 1 << 15, 1 << 12
)

func newJudge(ctx context.Context, t *trial.Pass, forms *meaning.Forms) (*judge, error) {
	j := &judge{ctx: ctx, trial: t, noWaits: t.Waits == trial.NoWaits}
	j.before.object, j.after.object = t.Before, t.After
	for _, s := range [...]*side{&j.before, &j.after} {
		s.routine = s.object.MIR.Routines[s.object.Symbols[t.Name].Address]
	}
	// llc fills in what a test leaves out, so both sides start as the first says.
	j.after.routine.Inputs, j.after.routine.Mode = j.before.routine.Inputs, j.before.routine.Mode
	if j.launched = t.Func != nil && j.prepare(t.Func, forms) == nil; !j.launched {
		f := &module.Func{Global: &module.Global{Name: t.Name}, Result: module.Param{Type: module.NewTypes().Void()}}
		if f.Func = f; j.before.routine.Entry {
			f.CallConv = "amdgpu_kernel"
		}
		if err := j.prepare(f, forms); err != nil {
			return nil, err
		}
	}
	j.types, j.noConvention = j.launches.AimAt(t.Before, t.After), !j.launched || t.Func.Local
	j.weakFences = !j.launched || !fencesEveryBarrier(t.Func)
	for name, r := range j.before.routine.Results {
		if other, both := j.after.routine.Results[name]; both && r.Unread && !j.launched && other.Reg.Count == r.Reg.Count {
			j.leftovers = append(j.leftovers, name)
		}
	}
	slices.Sort(j.leftovers)
	for _, s := range [...]*side{&j.before, &j.after} {
		for _, name := range j.leftovers {
			s.watched = append(s.watched, s.routine.Results[name].Place)
		}
	}
	return j, nil
}

// fencesEveryBarrier reports whether the IR looks as if its stores must be complete at each barrier.
func fencesEveryBarrier(f *module.Func) bool {
	balance := 0
	for in := range f.Insts() {
		switch name := in.Op.String(); {
		case name == "fence" && in.Only == "" && slices.Contains([]string{"", "workgroup", "agent"}, in.Scope):
			balance++
		case strings.HasPrefix(name, "llvm.amdgcn.s.barrier") && !strings.HasSuffix(name, ".wait"):
			balance -= 2
		}
	}
	return balance >= 0
}

func (j *judge) prepare(f *module.Func, forms *meaning.Forms) (err error) {
	if f.Problem != "" {
		return trial.CannotRun(f.Problem)
	}
	for _, s := range [...]*side{&j.before, &j.after} {
		if s.Program, err = wave.New(s.object, f, j.trial.Release, forms); err != nil {
			return err
		}
	}
	if j.launches, err = aim.NewLaunches(f, j.trial.Before.Target, trial.Launch{}); err == nil {
		j.launches.Version = j.trial.Before.Version
	}
	return err
}

// Judge tries inputs until one shows a miscompile, or the trial's work is spent. The error is for the end of ctx.
func Judge(ctx context.Context, t *trial.Pass, forms *meaning.Forms) (result.Ruling, error) {
	j, err := newJudge(ctx, t, forms)
	if err != nil {
		return result.Ruling{Verdict: result.Unsupported, Evidence: result.Evidence{Reason: err.Error()}}, nil //nolint:nilerr // It costs one function, not the run.
	}
	work := ownWork
	if j.launched {
		work = launchedWork
	}
	var counts [outcomes]int
	var examples [outcomes]*attempt
	n := 0
	isWorthMore := func() bool {
		return n < mostInputs && j.work < cmp.Or(t.Work, work) && (j.launched || counts[blank]+counts[unmodelled] < max(n, 4*leastInputs))
	}
	for ; (n < cmp.Or(t.Inputs, leastInputs) || t.Inputs == 0 && isWorthMore()) && (t.MostWork == 0 || j.work < t.MostWork); n++ {
		a := j.try(j.input(n))
		if err := ctx.Err(); err != nil {
			return result.Ruling{}, err
		}
		if counts[a.outcome], examples[a.outcome] = counts[a.outcome]+1, cmp.Or(examples[a.outcome], a); a.outcome == wrong {
			ruling := j.ruling(a, result.Miscompile)
			ruling.Tried, ruling.Work = n+1, j.work
			return ruling, nil
		}
	}
	ruling := j.conclude(n, counts, examples)
	ruling.Tried, ruling.Work = n, j.work
	return ruling, nil
}

func (j *judge) conclude(inputs int, counts [outcomes]int, examples [outcomes]*attempt) (r result.Ruling) {
	switch {
	case counts[doubtful] > 0:
		return j.ruling(examples[doubtful], result.Disputed)
	case counts[inconclusive] > counts[agreed], counts[inconclusive] > 0 && j.changesOpaque():
		r.Verdict, r.Reason = result.Undecided, examples[inconclusive].reason
	case counts[agreed] > 0:
		r.Verdict = result.Agrees
		for _, o := range [...]outcome{dropped, unmodelled, inconclusive} {
			if counts[o] > 0 {
				r.Notes = append(r.Notes, fmt.Sprintf("on %d of %d inputs, %s", counts[o], inputs, examples[o].reason))
			}
		}
	case counts[unmodelled] > 0:
		r.Verdict, r.Reason = result.Unsupported, examples[unmodelled].reason
	case counts[blank] > 0:
		r.Verdict, r.Reason = result.Undecided, "no bit of any result is known: it stores and returns nothing, or only undefined values"
	default:
		r.Verdict, r.Reason = result.Undecided, examples[dropped].reason
	}
	return r
}
