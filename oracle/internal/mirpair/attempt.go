package mirpair

import (
	"cmp"
	"math"
	"slices"

	"github.com/difftest/difftest/internal/prog/code"
	"github.com/difftest/difftest/internal/prog/trial"
	"github.com/difftest/difftest/oracle/internal/wave"
)

// attempt is one input and what came of it.
type attempt struct {
	*input
	outcome       outcome
	reason        string
	before, after *wave.Result
	comparison
}

func (j *judge) run(s *side, in *input, open wave.Open) *wave.Result {
	options := wave.Options{MaxSteps: ownSteps, NoWaits: j.noWaits, NoConvention: j.noConvention, WeakFences: j.weakFences, Open: &open}
	if open.Watched = s.watched; j.launched {
		options.MaxSteps = launchedSteps
	}
	if s == &j.after { // A pass may expand an instruction to a loop over the lanes.
		options.MaxSteps = min(64*options.MaxSteps, cmp.Or(j.trial.MostWork, math.MaxInt))
	} else if j.trial.Waits == trial.NewWaits {
		options.NoWaits = true
	}
	r := s.Run(j.ctx, in.launch, options)
	j.work += r.Work + runCost
	in.freeze()
	return r
}

// runBefore runs the first side. Neither side is held to a rule that it breaks.
func (j *judge) runBefore(in *input) *wave.Result {
	for {
		switch r := j.run(&j.before, in, in.open); {
		case r.Fault != nil && r.Fault.Kind == wave.MissingWait && !j.noWaits:
			j.noWaits = true
		case r.Fault != nil && r.Fault.Kind == wave.BrokenCall && !j.noConvention:
			j.noConvention = true
		default:
			return r
		}
	}
}

func (a *attempt) is(o outcome, reason string) *attempt {
	a.outcome, a.reason = o, reason
	return a
}

func (j *judge) try(in *input) *attempt {
	a := &attempt{input: in, before: j.runBefore(in)}
	if fault := a.before.Fault; fault != nil && fault.Kind == wave.Unmodelled {
		return a.is(unmodelled, fault.Text)
	} else if fault != nil {
		return a.is(dropped, "the MIR before the pass does not get to its end: "+fault.Text)
	}
	if a.after = j.run(&j.after, in, in.open); a.after.Fault != nil && a.after.Fault.Kind == wave.Unmodelled {
		return a.is(unmodelled, "in the output, "+a.after.Fault.Text)
	}
	switch a.comparison = j.compare(a.before, a.after); {
	case a.differs():
		return j.settle(a)
	case !a.known && j.trial.Waits != trial.NewWaits:
		return a.is(blank, "")
	}
	return a
}

// settle says what it means that the sides differ.
func (j *judge) settle(a *attempt) *attempt {
	open := a.open
	open.Tracks = true
	tracked := j.run(&j.before, a.input, open)
	if open.Racy = tracked.Racy; len(open.Racy) > 0 && tracked.Fault == nil {
		tracked = j.run(&j.before, a.input, open)
	}
	if tracked.Fault != nil {
		return a.is(inconclusive, "the sides differ, and the MIR before the pass leaves too much open: "+tracked.Fault.Text)
	}
	opaque := cmp.Or(a.before.Opaque, a.after.Opaque)
	a.comparison = j.compare(tracked, a.after)
	switch rough := cmp.Or(j.before.routine.Rough, j.after.routine.Rough); {
	case opaque != nil && (!a.differs() || a.after.Fault != nil || a.inexact || j.changesOpaque()):
		return a.is(inconclusive, "the sides differ, and `"+opaque.Text+"` is not modelled")
	case !a.differs() && a.known:
		return a.is(agreed, "")
	case !a.differs():
		return a.is(blank, "")
	case rough != "":
		return a.is(inconclusive, "the sides differ, and "+rough)
	case a.excuse != "":
		return a.is(inconclusive, a.excuse)
	case j.dependsOnFrame(a):
		return a.is(inconclusive, "the sides differ in what depends on where the frame's objects lie")
	case a.before.Doubted|a.after.Doubted != 0:
		return a.is(doubtful, cmp.Or(a.before.Doubt, a.after.Doubt))
	}
	return a.is(wrong, "")
}

// changesOpaque reports whether the pass has made or removed any instruction whose meaning is not modelled.
func (j *judge) changesOpaque() bool {
	labels := func(o *code.Object) (labels []string) {
		for i := range o.Insts {
			if e := o.Insts[i].Effect; e != nil && !e.Exact {
				labels = append(labels, e.Label)
			}
		}
		slices.Sort(labels)
		return slices.Compact(labels)
	}
	return !slices.Equal(labels(j.before.object), labels(j.after.object))
}

// dependsOnFrame reports whether the sides lay out their frames differently, and the first gives other results when its own is moved.
func (j *judge) dependsOnFrame(a *attempt) bool {
	if j.sameLayout() {
		return false
	}
	open := a.open
	open.Shift = 0x1000
	moved := j.run(&j.before, a.input, open)
	return j.compare(a.before, moved).differs()
}

func (j *judge) sameLayout() bool {
	return slices.Equal(j.before.routine.Variables, j.after.routine.Variables) && len(j.before.routine.Variables) > 0 ||
		j.before.routine.FrameBytes == 0 && len(j.before.routine.Variables) == 0
}
