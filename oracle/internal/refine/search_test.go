package refine_test

import (
	"math/bits"
	"math/rand/v2"
	"testing"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/aim"
	"github.com/difftest/difftest/oracle/internal/meaning"
	"github.com/difftest/difftest/oracle/internal/refine"
)

// bench is a world whose one input is the byte x, and a sample of it.
type bench struct {
	g      *term.Graph
	x      term.Term
	sample aim.Sample
}

func newBench() *bench {
	f := &prog.Func{Setting: prog.Setting{Target: prog.DefaultTarget(prog.GFX900), Release: prog.NewestRelease}, Params: 1}
	f.Return.Type = prog.Int(8)
	f.Insts = []prog.Inst{{Op: prog.MustOp("ret"), Args: []prog.Operand{f.NewValue(f.Return)}}}
	var flow prog.Flow
	var run meaning.Run
	world := meaning.NewWorld()
	world.Reset(f.Target)
	flow.Analyze(f)
	run.Build(world, f, &flow, meaning.Options{})
	b := &bench{g: world.Graph, x: run.Observations[0].Bits}
	b.sample.Aim(world, f)
	b.sample.Fill(1, false)
	return b
}

func (b *bench) undef() meaning.Choice {
	return meaning.Choice{Var: b.g.Var(8, false), Guard: b.g.Bool(true), Undef: true}
}

// solve asks, in every slot, whether some choice makes open equal to got.
func (b *bench) solve(open, got term.Term, choices []meaning.Choice, doubts ...meaning.Doubt) refine.Result {
	if len(doubts) == 0 { // It would stop at the first slot that is refuted beyond doubt.
		doubts = []meaning.Doubt{{When: b.g.Bool(true)}}
	}
	var search refine.Search
	search.Start(refine.Problem{Differs: b.g.Bool(true), Wrong: open.Ne(got), Choices: choices, Doubts: doubts, Got: got, Related: []term.Term{b.x}})
	return search.Solve(&b.sample, refine.Thorough)
}

// where returns the slots in which a condition holds, if the choice, which may be none, has that value.
func (b *bench) where(condition term.Term, choice term.Term, value uint64) uint64 {
	var e term.Evaluator
	e.Plan(condition)
	b.sample.Load(&e)
	if choice.Valid() && e.Has(choice) {
		e.Set(choice).Fill(value)
	}
	e.Run()
	return e.Value(condition).Ballot()
}

func TestUndefMatchesOnlyInTheBitsThatItReaches(t *testing.T) {
	b := newBench()
	u := b.undef()
	got := b.solve(u.Var.And(b.x.K(0x3f)), b.x, []meaning.Choice{u})
	if want := b.where(b.x.K(0x3f).ULt(b.x), term.Term{}, 0); got.Refuted != want || want == 0 || ^want == 0 || got.Unknown|got.Licensed != 0 {
		t.Errorf("got %+v, want exactly the slots %#x refuted", got, want)
	}
}

func TestALicenceHoldsOnlyUnderItsGuard(t *testing.T) {
	b := newBench()
	odd := b.x.Bit(0)
	flip := meaning.Choice{Var: b.g.Var(1, false), Guard: odd, Licence: meaning.NaNBits}
	got := b.solve(flip.Var.And(odd).Select(b.x.Not(), b.x), b.x.Not(), []meaning.Choice{flip})
	if want := b.where(odd, term.Term{}, 0); got.Licensed != want || got.Refuted != ^want || got.Licences != meaning.NaNBits {
		t.Errorf("got %+v, want %#x licensed and the rest refuted", got, want)
	}
}

func TestADoubtMarksItsOwnSlots(t *testing.T) {
	b := newBench()
	doubt := meaning.Doubt{When: b.x.Bit(7), Reason: "the sign"}
	got := b.solve(b.x, b.x.Not(), nil, doubt)
	if want := b.where(doubt.When, term.Term{}, 0); got.Doubted != want || got.Refuted != ^uint64(0) {
		t.Errorf("got %+v, want %#x doubted and all refuted", got, want)
	}
}

func expression(r *rand.Rand, depth int, leaves ...term.Term) term.Term {
	if depth == 0 {
		return append(leaves, leaves[0].K(r.Uint64N(256)))[r.IntN(len(leaves)+1)]
	}
	ops := []func(a, b term.Term) term.Term{
		term.Term.And, term.Term.Or, term.Term.Xor, term.Term.Add, term.Term.Mul,
		func(a, b term.Term) term.Term { return a.ULt(b).Select(a, b) },
		func(a, b term.Term) term.Term { return a.LShr(b.And(b.K(7))) },
	}
	return ops[r.IntN(len(ops))](expression(r, depth-1, leaves...), expression(r, r.IntN(depth), leaves...))
}

// With one byte to choose, trying every value gives the truth. The search may give up, but must never be wrong.
func TestTheSearchAgreesWithTryingEverything(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var matched, refuted, unknown int
	for i := range 150 {
		b := newBench()
		u := b.undef()
		open, got := expression(r, 2, b.x, u.Var, u.Var), expression(r, 1, b.x)
		var possible uint64
		for value := range uint64(256) {
			possible |= b.where(open.Eq(got), u.Var, value)
		}
		found := b.solve(open, got, []meaning.Choice{u})
		matches := ^(found.Refuted | found.Unknown)
		if found.Refuted&possible != 0 || matches&^possible != 0 {
			t.Fatalf("expression %d: %+v, but the slots with a match are %#x", i, found, possible)
		}
		matched, refuted, unknown = matched+bits.OnesCount64(matches), refuted+bits.OnesCount64(found.Refuted), unknown+bits.OnesCount64(found.Unknown)
	}
	if min(matched, refuted) < 1000 || unknown > matched+refuted {
		t.Errorf("%d slots matched, %d were refuted, and %d given up", matched, refuted, unknown)
	}
}
