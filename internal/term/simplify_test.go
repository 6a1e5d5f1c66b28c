package term_test

import (
	"testing"

	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/internal/term/termtest"
)

// Each operation is built again on fresh variables, where no rule applies, and given the values of
// its operands.
func TestSimplifyingKeepsValues(t *testing.T) {
	var e, plain term.Evaluator
	g := term.NewGraph()
	forPrograms(8000, func(p *program) {
		p.evaluate(&e)
		for _, v := range p.values {
			if v.op.Build == nil {
				continue
			}
			g.Reset()
			result, operands := v.op.Apply(g)
			plain.Plan(result)
			*plain.Set(g.Lane()) = *e.Value(p.graph.Lane())
			var given []term.Term
			for i, operand := range operands {
				given = append(given, p.values[v.operands[i]].term)
				*plain.Set(operand) = *e.Value(given[i])
			}
			plain.Run()
			got := e.Value(v.term)
			if *got != *plain.Value(result) || v.term.Width() != result.Width() {
				t.Fatalf("%s of %v became %v\n got %x\nwant %x", v.op.Name, given, v.term, *got, *plain.Value(result))
			}
			for _, slot := range got {
				if slot>>v.term.Width() != 0 || v.term.Uniform() && slot != got[0] {
					t.Fatalf("%v has values %x, against its width or uniformity", v.term, *got)
				}
			}
		}
	})
}

func TestSimplifiesTo(t *testing.T) {
	g := term.NewGraph()
	x, y, u, wide := g.Var(32, false), g.Var(32, false), g.Var(32, true), g.Var(64, false)
	c, d, mask := g.Var(1, false), g.Var(1, false), g.Var(64, true)
	zero, all, low := x.K(0), x.K(1<<32-1), g.Lane().ULt(x.K(32))
	halves := func(v term.Term) term.Term { return v.Extract(32, 32).Concat(v.Trunc(32)) }
	masked := wide.And(wide.K(0x0000ffffffffffff))
	for i, pair := range [][2]term.Term{
		{x.Add(y), y.Add(x)},
		{x.FMA(y, u, term.Round{}), y.FMA(x, u, term.Round{})},
		{x.Add(x.K(3)).Sub(x.K(3)), x},
		{x.Neg().Neg(), x},
		{zero.And(x), zero},
		{x.Or(all), all},
		{x.Xor(x), zero},
		{x.Xor(y).Xor(y), x},
		{x.Not().Xor(y), x.Xor(y).Not()},
		{x.Xor(x.K(5)).Not(), x.Xor(x.K(5).Not())},
		{x.Not().Not(), x},
		{x.Shl(zero), x},
		{c.Select(c.Select(x, y), u), c.Select(x, u)},
		{c.Not().Select(x, y), c.Select(y, x)},
		{c.Select(all, zero).NonZero(), c},
		{c.ZExt(32).NonZero(), c},
		{x.ZExt(64).Eq(y.ZExt(64)), x.Eq(y)},
		{x.Concat(y).Extract(32, 32), x},
		{halves(wide), wide},
		{halves(x.ZExt(64)), x.ZExt(64)},
		{halves(x.SExt(64)), x.SExt(64)},
		{halves(c.SExt(64)), c.SExt(64)},
		{halves(masked), masked},
		{halves(c.Ballot()).LaneBit(), c},
		{c.Ballot().Trunc(32).LaneBit(), c.And(low)},
		{c.Ballot().And(mask).Or(d.Ballot().Not()).LaneBit(), c.And(mask.LaneBit()).Or(d.Not())},
		{all.LaneBit(), low},
		{mask.LaneBit().Ballot(), mask},
		{u.Permute(x), u},
	} {
		if pair[0] != pair[1] {
			t.Errorf("row %d: got %v, want %v", i, pair[0], pair[1])
		}
	}
}

// Rules for halves and masks need shapes that random programs seldom have.
func TestSplittingAndJoiningKeepsValues(t *testing.T) {
	var e term.Evaluator
	forPrograms(1500, func(p *program) {
		whole := p.values[p.grow(64, 3)].term
		other := p.values[p.grow(64, 3)].term
		if p.rng.IntN(3) == 0 {
			whole, other = whole.Bit(0).Ballot(), other.Xor(other.Bit(1).Ballot())
		}
		split := []int{32, 32, 1 + p.rng.IntN(63)}[p.rng.IntN(3)]
		same := whole.Extract(split, 64-split).Concat(whole.Trunc(split))
		mixed := other.Extract(split, 64-split).Concat(whole.Trunc(split))
		bit := mixed.LaneBit()
		e.Plan(whole, other, same, mixed, bit)
		termtest.FillWave(p.rng, &e)
		e.Run()
		for lane, v := range e.Value(whole) {
			want := e.Value(other)[lane]>>split<<split | v%(1<<split)
			if e.Value(same)[lane] != v || e.Value(mixed)[lane] != want || e.Value(bit)[lane] != want>>lane&1 {
				t.Fatalf("%v and %v, split at %d, gave %v, %v and %v", whole, other, split, same, mixed, bit)
			}
		}
	})
}

func TestBallotOperand(t *testing.T) {
	c := term.NewGraph().Var(1, false)
	ballot := c.Ballot()
	for mask, want := range map[term.Term]term.Term{ballot: c, ballot.Trunc(32): c, ballot.Extract(32, 32): {}, ballot.Not(): {}} {
		if got, ok := mask.BallotOperand(); got != want || ok != want.Valid() {
			t.Errorf("%v: got %v, want %v", mask, got, want)
		}
	}
}

func TestLaneBitOfSharedMasks(t *testing.T) {
	g := term.NewGraph()
	mask := g.Var(1, false).Ballot()
	for range 200 { // 2^200 paths lead to the ballot.
		mask = mask.And(g.Var(64, true)).Xor(mask.Or(g.Var(64, true)))
	}
	if mask.LaneBit().CrossLane() {
		t.Error("the lane's bit still looks across lanes")
	}
}

func TestSubstitute(t *testing.T) {
	var before, after term.Evaluator
	forPrograms(1000, func(p *program) {
		roots, replacements := p.terms(), map[term.Term]term.Term{}
		results := term.Substitute(roots, func(v term.Term) (term.Term, bool) {
			if v.IsLane() || p.rng.IntN(2) == 0 {
				return term.Term{}, false
			}
			k := v.K(termtest.Value(p.rng, v.Width()))
			replacements[v] = []term.Term{k, p.graph.Var(v.Width(), v.Uniform()).Xor(k)}[p.rng.IntN(2)]
			return replacements[v], true
		})
		after.Plan(results...) // Every variable is a root, so every replacement is a result.
		termtest.FillWave(p.rng, &after)
		after.Run()
		before.Plan(roots...)
		for i, root := range roots {
			if root.IsVar() {
				*before.Set(root) = *after.Value(results[i])
			}
			if want, replaced := replacements[root]; replaced && results[i] != want {
				t.Fatalf("%v became %v, want %v", root, results[i], want)
			}
		}
		before.Run()
		for i, root := range roots {
			if *before.Value(root) != *after.Value(results[i]) {
				t.Fatalf("%v became %v with %v", root, results[i], replacements)
			}
		}
	})
}
