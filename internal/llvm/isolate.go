package llvm

import (
	"context"
	"slices"
	"time"

	"github.com/difftest/difftest/internal/proc"
	"github.com/difftest/difftest/internal/prog"
)

// batch takes the cases of one pass through a tool. Any failure leaves the tool's output empty and is blamed on one
// function at best, so most of the work is to find the guilty cases in few and small runs.
type batch struct {
	tools   *Toolchain
	cases   []*prog.Func
	results []Result
	codec   codec

	firstOnly  bool // stop at the first case that fails
	unverified bool // leave out the machine verifier
	stopped    bool
	hung       bool // a run has timed out
	patience   int  // what is left for failures that the tool does not locate
}

const (
	// Finding a case by halving takes a dozen runs, and each of those may last a timeout. A tool that needs that all
	// the time is broken, and the rest of its batch is given up.
	fullPatience = 48
	costOfHang   = 8
	// retryWindow is how many cases go into the run after a failure. Reading them takes about as long as starting the
	// tool, and is wasted if there is another failure among them.
	retryWindow = 768
)

func (t *Toolchain) newBatch(cases []*prog.Func, results []Result, arena *prog.Arena) *batch {
	return &batch{tools: t, cases: cases, results: results, patience: fullPatience, codec: codec{cases: cases, release: t.Release(), arena: arena}}
}

// solve gives a result to every case of the groups.
func (b *batch) solve(ctx context.Context, pending []group) error {
	var cleared []group // they went through the pass, but a later failure took their output
	window := len(b.cases)
	for len(pending) > 0 && !b.stopped {
		n := countWithin(pending, window)
		again, passed, err := b.attempt(ctx, pending[:n])
		if err != nil {
			return err
		}
		if window *= 2; len(again)+len(passed) > 0 {
			window = retryWindow
		}
		window = min(window, len(b.cases))
		pending, cleared = slices.Concat(again, pending[n:]), append(cleared, passed...)
		if len(pending) == 0 {
			pending, cleared, window = cleared, nil, len(b.cases)
		}
	}
	return nil
}

// countWithin returns how many of the first groups fit into one run of so many cases. It is at least one.
func countWithin(groups []group, cases int) int {
	n := 0
	for n < min(len(groups), maxFunctions) && cases > 0 {
		cases -= len(groups[n])
		n++
	}
	return n
}

// attempt runs the groups once, and settles what it can. The rest is returned: again are the groups of which nothing is
// known yet, and passed those that the tool got through before it failed.
func (b *batch) attempt(ctx context.Context, groups []group) (again, passed []group, err error) {
	input := b.codec.print(groups)
	out, err := b.execute(ctx, groups, b.setting(groups), input)
	if err != nil {
		return nil, nil, err
	}
	var f failure
	if accepted(out) {
		spoiled, err := b.codec.read(groups, out.Stdout, b.results)
		if err == nil {
			return spoiled.apart(), nil, nil
		}
		f = failure{Result: Result{Status: Unreadable, Reason: unreadable + err.Error()}, function: -1}
	} else {
		f = diagnose(out, input)
	}
	b.hung = b.hung || f.Status == TimedOut
	if f.function < 0 || f.function >= len(groups) {
		return nil, nil, b.search(ctx, groups, f)
	}
	before, guilty, after := groups[:f.function], groups[f.function], groups[f.function+1:]
	again = append(b.blame(guilty, f), after...)
	if f.Status == Rejected { // the pass has not started
		return slices.Concat(before, again), nil, nil
	}
	return again, before, nil
}

// blame settles the guilty cases of a function as far as the failure names them, and returns the others.
func (b *batch) blame(g group, f failure) []group {
	if len(g) == 1 {
		b.settle(g[0], f.Result)
		return nil
	}
	var rejected, rest group
	for block, i := range g {
		switch complaint, named := f.blocks[block]; {
		case !named:
			rest = append(rest, i)
		case f.Status == Invalid:
			complaint.Packed = true // fetchInvalid confirms it alone
			b.settle(i, complaint)
		default:
			rejected = append(rejected, i) // it may be the packing that is wrong
		}
	}
	switch len(rest) {
	case len(g):
		return g.apart()
	case 0:
		return rejected.apart()
	}
	return append(rejected.apart(), rest)
}

// search halves the groups until the failure, which names no function, is down to one case.
func (b *batch) search(ctx context.Context, groups []group, f failure) error {
	switch {
	case len(groups) == 1 && len(groups[0]) == 1:
		return b.settleUnlocated(ctx, groups, f)
	case b.patience <= 0:
		b.settleAll(groups, Result{Status: NotRun, Reason: "not run, for the tool keeps failing: " + f.steady().Reason})
		return nil
	case len(groups) == 1:
		groups = groups[0].apart()
	}
	half := len(groups) / 2
	if err := b.solve(ctx, groups[:half]); err != nil {
		return err
	}
	return b.solve(ctx, groups[half:])
}

func (b *batch) settleUnlocated(ctx context.Context, only []group, f failure) error {
	if b.patience--; f.Status == TimedOut {
		b.patience -= costOfHang - 1
	}
	if f.mayBeInput {
		out, err := b.execute(ctx, only, withoutPass(b.setting(only)), b.codec.print(only))
		if err != nil {
			return err
		}
		if !accepted(out) {
			f.Status = Rejected
		}
	}
	b.settle(only[0][0], f.Result)
	return nil
}

func (b *batch) settle(i int, r Result) {
	b.results[i] = r.steady()
	b.stopped = b.stopped || b.firstOnly && r.Status.fails()
}

func (b *batch) settleAll(groups []group, r Result) {
	for _, i := range slices.Concat(groups...) {
		b.results[i] = r
	}
}

// fetchInvalid gets the output that the machine verifier withheld, by running each invalid case alone without it. A
// case that was condemned among neighbours, and whose output alone we find no fault with, is verified again alone.
func (b *batch) fetchInvalid(ctx context.Context, members []int) error {
	invalid := group(slices.DeleteFunc(slices.Clone(members), func(i int) bool {
		return b.results[i].Status != Invalid || b.cases[i].Lang != prog.MIR
	}))
	if len(invalid) == 0 {
		return nil
	}
	fetch := b.tools.newBatch(b.cases, make([]Result, len(b.cases)), b.codec.arena)
	fetch.unverified = true
	if err := fetch.solve(ctx, invalid.apart()); err != nil {
		return err
	}
	var doubtful group
	for _, i := range invalid {
		if after := fetch.results[i].After; b.results[i].Packed && (after == nil || prog.Validate(after) == nil) {
			doubtful = append(doubtful, i)
		}
	}
	if err := b.solve(ctx, doubtful.apart()); err != nil {
		return err
	}
	for _, i := range invalid {
		if r := &b.results[i]; r.Status == Invalid {
			r.After, r.Packed = fetch.results[i].After, false
		}
	}
	return nil
}

// setting returns what to tell the tool about the groups. Functions that differ in processor each name their own.
func (b *batch) setting(groups []group) prog.Setting {
	s := b.cases[groups[0][0]].Setting
	if slices.ContainsFunc(groups, func(g group) bool { return b.cases[g[0]].Target != s.Target }) {
		s.Target = prog.DefaultTarget(prog.GFX900)
	}
	return s
}

func (b *batch) execute(ctx context.Context, groups []group, s prog.Setting, input []byte) (proc.Result, error) {
	args := b.tools.arguments(s)
	if b.unverified {
		args = withoutVerifier(args)
	}
	return b.tools.execute(ctx, s.Lang, args, input, b.timeout(groups))
}

// timeout is short while a hang is being searched for. That is safe: too little time only leads to more halving, and
// a case is not called hung before it has had the whole of it.
func (b *batch) timeout(groups []group) time.Duration {
	if b.hung && (len(groups) > 1 || len(groups[0]) > 1) {
		return b.tools.Timeout / 10
	}
	return b.tools.Timeout
}
