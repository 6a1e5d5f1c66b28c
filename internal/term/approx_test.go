package term_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/internal/term/termtest"
)

// hostSine returns the sine of a number of turns from -1 to 1.25, folded exactly into a quarter turn.
func hostSine(turns float64) float64 {
	turns -= math.Round(turns)
	if math.Abs(turns) > 0.25 {
		turns = math.Copysign(0.5, turns) - turns
	}
	return math.Sin(2*math.Pi*turns) + 0
}

var hostFunctions = [...]func(float64) float64{
	term.Rcp:  func(x float64) float64 { return 1 / x },
	term.Rsq:  func(x float64) float64 { return 1 / math.Sqrt(x) },
	term.Sqrt: math.Sqrt,
	term.Exp2: math.Exp2,
	term.Log2: func(x float64) float64 {
		if x > 0.5 && x < 2 {
			return math.Log1p(x-1) / math.Ln2
		}
		return math.Log2(x)
	},
	term.SinTurns: func(x float64) float64 {
		if x == 0 {
			return x
		}
		return hostSine(math.Mod(x, 1))
	},
	term.CosTurns: func(x float64) float64 { return hostSine(0.25 - math.Abs(math.Mod(x, 1))) },
}

func TestApproxOfEveryHalf(t *testing.T) {
	for fn, host := range hostFunctions {
		floatCase{
			fmt.Sprint("approx ", fn), []int{16},
			func(x []term.Term) term.Term { return x[0].Approx(term.ApproxFn(fn)) },
			func(x []uint64) uint64 { return f16.encode(fromHost(host(f16.host(x[0]))), term.Round{}) },
		}.check(t, "", 1<<16, func(i int, x []uint64) { x[0] = uint64(i) })
	}
}

func TestApproxIsCloseToTheHost(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	g := term.NewGraph()
	for f, ulps := range map[bigFormat]uint64{f32: 1, f64: 4} {
		for fn, host := range hostFunctions {
			for range 5000 {
				g.Reset()
				x := termtest.Float(rng, f.width, f.fraction)
				got, _ := g.Const(f.width, x).Approx(term.ApproxFn(fn)).Const()
				if want := f.encode(fromHost(host(f.host(x))), term.Round{}); max(got, want)-min(got, want) > ulps {
					t.Fatalf("f%d approx %d of %#x: got %#x, want %#x", f.width, fn, x, got, want)
				}
			}
		}
	}
}

func TestApproxExactValues(t *testing.T) {
	minusZero, inf := math.Copysign(0, -1), math.Inf(1)
	tests := []struct {
		fn      term.ApproxFn
		x, want float64
	}{
		{term.Rcp, minusZero, -inf}, {term.Rsq, minusZero, -inf}, {term.Rsq, 16, 0.25}, {term.Rsq, -1, math.NaN()},
		{term.Log2, 1, 0}, {term.Log2, 0.125, -3}, {term.Log2, minusZero, -inf},
		{term.Exp2, -inf, 0}, {term.Exp2, -14, 0x1p-14}, {term.Exp2, inf, inf},
		{term.SinTurns, minusZero, minusZero}, {term.SinTurns, -0.5, 0}, {term.SinTurns, -3, 0}, {term.SinTurns, -0.25, -1},
		{term.CosTurns, 0.75, 0}, {term.CosTurns, 100.5, -1}, {term.CosTurns, inf, math.NaN()},
	}
	g := term.NewGraph()
	for _, f := range formats {
		constant := func(x float64) term.Term { return g.Const(f.width, f.encode(fromHost(x), term.Round{})) }
		for _, test := range tests {
			if got := constant(test.x).Approx(test.fn); got != constant(test.want) {
				t.Errorf("f%d approx %d of %v: got %v, want %v", f.width, test.fn, test.x, got, test.want)
			}
		}
	}
}
