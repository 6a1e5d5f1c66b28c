package llvm

import (
	"context"
	"slices"

	"github.com/difftest/difftest/internal/proc"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/verify"
)

// batch takes the cases of one Class through a tool. Any failure leaves the tool's output empty and is blamed on one
// function at best, so most of the work is to find the guilty cases in few and small runs.
type batch struct {
	tools   *Toolchain
	cases   []*prog.Func
	results []Result
	codec   codec
	unknown unknownWords // as they were when the batch began

	// alone is set if this batch packs its cases. It takes those that must be run without neighbours.
	alone *batch
	// spoiled are the cases that packing does not suit. They wait to be run alone, all at once.
	spoiled group

	firstOnly  bool // stop at the first case that fails
	unverified bool // leave out the machine verifier
	generated  bool // the cases are many and alike, so a tool that hangs on the first few is broken
	stopped    bool
	hung       bool // a run has timed out, and did not say where
	patience   int  // what is left for failures that the tool does not locate
	// falseAlarms counts the runs that were stopped though no case hangs. Each doubles the time for the next.
	falseAlarms int
}

const (
	// Finding a case by halving takes a dozen runs, and each of those may last a timeout. A tool that needs that all
	// the time is broken, and the rest of its batch is given up.
	fullPatience = 48
	costOfHang   = 8
	maxHangs     = fullPatience / costOfHang
	// retryWindow is how many cases go into the run after a failure. Reading them takes about as long as starting the
	// tool, and is wasted if there is another failure among them.
	retryWindow = 768
)

func (t *Toolchain) newBatch(cases []*prog.Func, results []Result, arena *prog.Arena, unknown unknownWords) *batch {
	return &batch{
		tools: t, cases: cases, results: results, unknown: unknown, patience: fullPatience,
		codec: codec{cases: cases, release: t.Release(), arena: arena},
	}
}

// solvePacked gives a result to every member, in packs as far as that works.
func (b *batch) solvePacked(ctx context.Context, members group) error {
	packed := b.tools.newBatch(b.cases, b.results, b.codec.arena, b.unknown)
	packed.alone, packed.codec.packed, b.generated = b, true, true
	var groups []group
	groups, packed.spoiled = pack(b.cases, members)
	if err := packed.solve(ctx, groups); err != nil {
		return err
	}
	return b.solve(ctx, packed.spoiled.apart())
}

// solve gives a result to every case of the groups, or else notes it as spoiled.
func (b *batch) solve(ctx context.Context, pending []group) error {
	var cleared []group // they went through the pass, but a later failure took their output
	window := len(b.cases)
	for len(pending) > 0 && !b.stopped {
		if size(pending) <= retryWindow/2 && b.alone != nil { // so few are unlikely to spoil the run, and a process is saved
			pending, cleared, window = slices.Concat(pending, cleared), nil, len(b.cases)
		}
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

func size(groups []group) (cases int) {
	for _, g := range groups {
		cases += len(g)
	}
	return cases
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
	lang := b.cases[groups[0][0]].Lang
	if b.tools.hangs[lang].Load() >= maxHangs && !b.tools.finished[lang].Load() {
		b.settleAll(groups, Result{Status: NotRun, Reason: "not run, for the tool hangs on every case"})
		return nil, nil, nil
	}
	input := b.unknown.leaveOut(b.codec.print(groups))
	out, err := b.execute(ctx, groups, b.setting(groups), input)
	if err != nil {
		return nil, nil, err
	}
	var f failure
	if accepted(out) {
		b.tools.finished[lang].Store(true)
		spoiled, err := b.codec.read(groups, out.Stdout, b.results)
		if err == nil {
			b.spoiled = append(b.spoiled, spoiled...)
			return nil, nil, nil
		}
		f = failure{Result: Result{Status: Unreadable, Reason: unreadable + err.Error()}, function: -1}
	} else {
		f = diagnose(out, input)
	}
	if f.function < 0 || f.function >= len(groups) {
		b.hung = b.hung || f.Status == TimedOut
		return nil, nil, b.search(ctx, groups, f)
	}
	before, guilty, after := groups[:f.function], groups[f.function], groups[f.function+1:]
	var innocent group
	if (f.Status == TimedOut || f.inHeap) && len(groups) > 1 && b.alone == nil {
		err = b.confirm(ctx, guilty, f)
	} else {
		innocent, err = b.blame(ctx, guilty, f)
	}
	switch {
	case len(innocent) == 0:
	case f.Status == Invalid && len(f.blocks) > 0: // the verifier names all that it finds in a function
		before = slices.Concat(before, []group{innocent})
	default:
		after = slices.Concat([]group{innocent}, after)
	}
	if f.Status == Rejected { // the pass has not started
		return slices.Concat(before, after), nil, err
	}
	return after, before, err
}

// confirm runs alone the case that a batch ended in. It may only have come last, or after another had spoilt the heap.
func (b *batch) confirm(ctx context.Context, only group, f failure) error {
	err := b.solve(ctx, []group{only})
	if f.Status == TimedOut && b.results[only[0]].Status != TimedOut {
		b.falseAlarms++
	}
	return err
}

// blame deals with the cases that made a function fail, and returns the others.
func (b *batch) blame(ctx context.Context, g group, f failure) (rest group, err error) {
	if b.alone == nil {
		b.settle(g[0], f.Result)
		return nil, nil
	}
	for block, i := range g {
		switch complaint, named := f.blocks[block]; {
		case !named:
			rest = append(rest, i)
		case f.Status == Invalid:
			complaint.Packed = true // fetchInvalid confirms it alone
			b.settle(i, complaint)
		default:
			b.spoiled = append(b.spoiled, i) // it may be the packing that LLVM rejects
		}
	}
	if len(rest) < len(g) {
		return rest, nil
	}
	// As functions of their own, the guilty case is named.
	again, passed, err := b.alone.attempt(ctx, g.apart())
	if f.Status == TimedOut && !slices.ContainsFunc(g, func(i int) bool { return b.results[i].Status == TimedOut }) {
		b.falseAlarms++
	}
	return slices.Concat(slices.Concat(passed, again)...), err
}

// search halves the groups until the failure, which names no function, is down to one case.
func (b *batch) search(ctx context.Context, groups []group, f failure) error {
	switch {
	case len(groups) == 1 && b.alone == nil:
		return b.settleUnlocated(ctx, groups, f)
	case b.givenUp():
		b.settleAll(groups, Result{Status: NotRun, Reason: "not run, for the tool keeps failing: " + f.steady().Reason})
		return nil
	case len(groups) == 1:
		b.alone.hung = b.hung
		return b.alone.solve(ctx, groups[0].apart())
	}
	half := len(groups) / 2
	if err := b.solve(ctx, groups[:half]); err != nil {
		return err
	}
	return b.solve(ctx, groups[half:])
}

func (b *batch) givenUp() bool { return b.patience <= 0 || b.alone != nil && b.alone.givenUp() }

func (b *batch) settleUnlocated(ctx context.Context, only []group, f failure) error {
	if b.patience--; f.Status == TimedOut {
		b.patience -= costOfHang - 1
	}
	if f.mayBeInput {
		out, err := b.execute(ctx, only, withoutPass(b.setting(only)), b.unknown.leaveOut(b.codec.print(only)))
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
	if b.results[i] = r.steady(); r.Status == TimedOut && b.generated {
		b.tools.hangs[b.cases[i].Lang].Add(1)
	}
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
	fetch := b.tools.newBatch(b.cases, make([]Result, len(b.cases)), b.codec.arena, b.unknown)
	fetch.unverified = true
	if err := fetch.solve(ctx, invalid.apart()); err != nil {
		return err
	}
	var doubtful group
	for _, i := range invalid {
		if after := fetch.results[i].After; b.results[i].Packed && (after == nil || verify.Func(after) == nil) {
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

// setting returns what to tell the tool about the groups. Packs, and functions that differ in processor, each
// name their own, and a wave size on the command line would override that.
func (b *batch) setting(groups []group) prog.Setting {
	s := b.cases[groups[0][0]].Setting
	if b.alone != nil || slices.ContainsFunc(groups, func(g group) bool { return b.cases[g[0]].Target != s.Target }) {
		if s.Target = prog.DefaultTarget(s.Target.CPU); s.Features == "" {
			s.Target = prog.DefaultTarget(prog.GFX900)
		}
	}
	return s
}

func (b *batch) execute(ctx context.Context, groups []group, s prog.Setting, input []byte) (proc.Result, error) {
	args := b.unknown.leaveOutOptions(b.tools.arguments(s))
	if b.unverified {
		args = withoutVerifier(args)
	}
	l := b.tools.fullLimits(input)
	if len(groups) > 1 || b.alone != nil {
		l = b.tools.batchLimits(input, len(groups))
		if l.cpu <<= min(b.falseAlarms, 4); b.hung {
			l.wall /= 10 // a hang is being searched for, and each wrong half costs this much
		}
	}
	out, err := b.tools.execute(ctx, s.Lang, args, input, l)
	if err == nil && !accepted(out) && b.tools.dialect.learn(b.unknown, out, args, input) {
		err = errNewWord
	}
	return out, err
}
