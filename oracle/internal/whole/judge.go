// Package whole judges whole programs: it runs IR and what became of it on the same inputs, and compares.
package whole

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/internal/prog/trial"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/oracle/internal/abi"
	"github.com/difftest/difftest/oracle/internal/aim"
	"github.com/difftest/difftest/oracle/internal/meaning"
	"github.com/difftest/difftest/oracle/internal/simt"
	"github.com/difftest/difftest/oracle/internal/wave"
)

// judge is one trial under way.
type judge struct {
	ctx      context.Context
	trial    *trial.Trial
	launches *aim.Launches
	ir       *simt.Program
	compiled compiled
	globals  []*module.Global

	// fuses says whether the choice of fusion matters, and fusion is the last that explained the compiled side.
	fuses, contracts bool
	fusion           simt.Fusion
	// variesRcp says whether to try both roundings of the reciprocal. LLVM folds the intrinsic by one of them.
	variesRcp bool
	maxSteps  int
	work      int
}

func newJudge(ctx context.Context, t *trial.Trial, forms *meaning.Forms) (*judge, error) {
	f := t.Func
	if f.Problem != "" {
		return nil, errors.New(f.Problem)
	}
	launches, err := aim.NewLaunches(f, t.Target, t.Launch)
	if err != nil {
		return nil, err
	}
	j := &judge{ctx: ctx, trial: t, launches: launches, ir: simt.New(f, t.Target, forms), globals: module.Reachable(f), maxSteps: firstStepLimit}
	usesRcp := false
	for in := range f.Insts() {
		j.contracts = j.contracts || (in.Flags|f.Mode.Assume)&prog.Contract != 0
		j.fuses = j.fuses || in.Info().Meaning == prog.MeansFMulAdd
		j.variesRcp = j.variesRcp || in.Info().Does(prog.Divides)
		usesRcp = usesRcp || in.Info().Meaning == prog.MeansRcp
	}
	if j.variesRcp = j.variesRcp && !usesRcp; j.contracts {
		j.fusion = simt.FuseFirst
	}
	if after := t.Rewritten; after != nil {
		sameType := func(a, b module.Param) bool { return a.Type.String() == b.Type.String() }
		if after.Problem != "" {
			return nil, errors.New("in the output, " + after.Problem)
		}
		if !slices.EqualFunc(f.Params, after.Params, sameType) || !sameType(f.Result, after.Result) || f.IsKernel() != after.IsKernel() {
			return nil, errors.New("the two sides have different signatures")
		}
		j.compiled = rewrittenIR(simt.New(after, t.Target, forms), after)
		return j, nil
	}
	machine, err := wave.New(t.Object, f, abi.ConventionOf(t.Release, t.Unoptimised), forms)
	launches.Version, j.compiled = t.Object.Version, finalCode(machine, t.Object)
	return j, err
}

// outcome is what one input shows.
type outcome uint8

const (
	matched      outcome = iota // one choice of the IR gives the same known bits
	allowed                     // the bits are among those that some choice gives
	blank                       // no bit of any result is known
	dropped                     // the IR gave up in every lane
	inconclusive                // the sides differ, and the IR's choices cannot be followed
	unmodelled                  // the compiled side reached an instruction that is not modelled
	doubtful                    // wrong, on a disputed fact
	wrong
)

// attempt is one input and what came of it.
type attempt struct {
	outcome  outcome
	launch   *abi.Launch
	hardware meaning.Hardware
	ir       *simt.Result
	out      *outputs
	comparison
	// stop is why lanes were given up, if any were.
	stop *simt.Stop
}

// runIR runs the IR, and takes the lanes that it gives up out of the launch. It reports whether any are left.
func (j *judge) runIR(a *attempt, options simt.Options) bool {
	options.Hardware, options.MaxSteps = a.hardware, j.maxSteps
	for {
		a.ir = j.ir.Run(j.ctx, a.launch, options)
		j.work += a.ir.Work + runCost
		for _, b := range a.launch.Buffers {
			if b.Image != nil {
				b.Image.Freeze()
			}
		}
		if a.ir.Stop == nil {
			return true
		}
		if a.stop == nil || a.ir.Stop.Kind == simt.Unmodelled {
			a.stop = a.ir.Stop
		}
		if a.launch.Exec &^= a.ir.Dropped; a.launch.Func.IsKernel() || a.launch.Exec == 0 {
			return false
		}
		if !a.ir.Entangled && len(a.launch.Buffers) == 0 {
			return true
		}
	}
}

// runCost is the work of setting a machine up, in that of an instruction.
const runCost = 30

func (j *judge) runCompiled(a *attempt) {
	a.out = j.compiled(j.ctx, a.launch, a.ir, a.hardware)
	j.work += a.out.work + runCost
	j.recompare(a)
}

func (j *judge) recompare(a *attempt) {
	if a.comparison = (comparison{}); a.out.fault == nil {
		a.comparison = compare(a.launch, j.globals, a.ir, a.out)
	}
}

func (a *attempt) differs() bool { return a.out.fault != nil || a.first != nil }

// try judges one input. Only an enclosing run can show that a result is wrong; plain ones are quicker, and say more.
func (j *judge) try(launch *abi.Launch, hardware meaning.Hardware) *attempt {
	a := &attempt{launch: launch, hardware: hardware, outcome: dropped}
	if !j.runIR(a, simt.Options{Fusion: j.fusion}) {
		return a
	}
	j.runCompiled(a)
	switch {
	case a.out.fault != nil && a.out.fault.Kind == wave.Unmodelled:
		a.outcome = unmodelled
	case a.differs() && !j.otherFusionMatches(a):
		j.enclose(a)
	case a.known:
		a.outcome = matched
	default:
		a.outcome = blank
	}
	return a
}

func (j *judge) otherFusionMatches(a *attempt) bool {
	for fusion := range simt.Fusions {
		matters := j.contracts || j.fuses && fusion < simt.FuseFirst
		if !matters || fusion == j.fusion || a.out.fault != nil {
			continue
		}
		other := *a
		other.ir = j.ir.Run(j.ctx, a.launch, simt.Options{Fusion: fusion, Hardware: a.hardware, MaxSteps: j.maxSteps})
		if j.work += other.ir.Work; other.ir.Stop != nil {
			continue
		}
		if j.recompare(&other); !other.differs() {
			*a, j.fusion = other, fusion
			return true
		}
	}
	return false
}

// enclose settles an input on which the sides differ.
func (j *judge) enclose(a *attempt) {
	opaque := a.ir.Opaque
	if a.outcome = inconclusive; !j.runIR(a, simt.Options{Enclose: true, LooseAtomics: j.dependsOnOrder(a)}) {
		return
	}
	switch j.runCompiled(a); {
	case !a.differs():
		if a.known && !opaque {
			a.outcome = allowed
		}
	case a.out.fault != nil && a.out.fault.Kind == wave.Unmodelled:
		a.outcome = unmodelled
	case a.isDoubted():
		a.outcome = doubtful
	default:
		a.outcome = wrong
	}
}

func (a *attempt) isDoubted() bool {
	if a.first != nil && a.first.region == nil && !a.ir.Entangled {
		return a.out.doubted>>a.first.lane&1 != 0
	}
	return a.out.doubted != 0
}

// dependsOnOrder reports whether the results of a run with atomics change when the work-items take other turns.
func (j *judge) dependsOnOrder(a *attempt) bool {
	if !a.ir.Contended || a.ir.FloatContended {
		return a.ir.FloatContended
	}
	for order := 1; order < simt.Orders; order++ {
		other := j.ir.Run(j.ctx, a.launch, simt.Options{Fusion: j.fusion, Order: order, Hardware: a.hardware, MaxSteps: j.maxSteps})
		j.work += other.Work
		if other.Stop != nil || compare(a.launch, j.globals, a.ir, outputsOf(other, a.launch.Func)).first != nil {
			return true
		}
		// A load of other bytes is no result, but the code would be faulted for it.
		for i, region := range other.Buffers {
			if !region.TouchedAsIn(a.ir.Buffers[i].Buffer) {
				return true
			}
		}
	}
	return false
}

// narrow tries a failing input of a function with its failing lane alone.
func (j *judge) narrow(a *attempt) *attempt {
	if a.launch.Func.IsKernel() || a.lane() < 0 {
		return a
	}
	alone := *a.launch
	alone.Exec = 1 << a.lane()
	if narrowed := j.try(&alone, a.hardware); narrowed.outcome == a.outcome {
		return narrowed
	}
	return a
}

// Judge tries inputs until one shows a miscompile, or the trial's share of work is spent.
func Judge(ctx context.Context, t *trial.Trial, forms *meaning.Forms) (result.Ruling, error) {
	j, err := newJudge(ctx, t, forms)
	if _, isUsers := errors.AsType[*trial.ArgumentError](err); isUsers {
		return result.Ruling{}, err
	} else if err != nil {
		return result.Ruling{Verdict: result.Unsupported, Evidence: result.Evidence{Reason: err.Error()}}, nil //nolint:nilerr // It costs one function, not the run.
	}
	var tally tally
	for n := 0; j.goesOn(&tally); n++ {
		style := tally.style(n)
		a := j.try(j.launches.Input(n, style), meaning.Hardware{RcpAway: j.variesRcp && n/int(aim.Styles)%4 == 3})
		if err := ctx.Err(); err != nil {
			return result.Ruling{}, err
		}
		if tally.add(a, style); a.outcome == wrong {
			ruling := j.narrow(a).ruling(result.Miscompile)
			ruling.Tried, ruling.Work = tally.inputs, j.work
			return ruling, ctx.Err()
		}
		// A program that has never ended may only be long.
		if a.outcome == dropped && a.stop.Kind == simt.Endless && tally.outcomes[dropped] == tally.inputs {
			j.maxSteps = min(8*j.maxSteps, max(cmp.Or(t.Work, MaxSteps), firstStepLimit), MaxSteps)
		}
	}
	return j.conclude(&tally), nil
}
