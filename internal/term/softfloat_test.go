package term_test

import (
	"flag"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/internal/term/termtest"
)

var effort = flag.Int("effort", 1, "multiplies the number of random cases")

// bigFormat is the reference for a float format: values are math/big's, and NaN is nil.
type bigFormat struct{ width, fraction int }

var (
	f16     = bigFormat{16, 10}
	f32     = bigFormat{32, 23}
	f64     = bigFormat{64, 52}
	formats = []bigFormat{f16, f32, f64}

	bigModes = [...]big.RoundingMode{
		term.NearestEven: big.ToNearestEven, term.Up: big.ToPositiveInf, term.Down: big.ToNegativeInf,
		term.TowardZero: big.ToZero, term.NearestAway: big.ToNearestAway,
	}
)

func allRounds() []term.Round {
	var rounds []term.Round
	for mode := range term.Rounding(len(bigModes)) {
		rounds = append(rounds, term.Round{Mode: mode}, term.Round{Mode: mode, Flush: true})
	}
	return rounds
}

func (f bigFormat) bias() int    { return 1<<(f.width-f.fraction-2) - 1 }
func (f bigFormat) sign() uint64 { return 1 << (f.width - 1) }
func (f bigFormat) inf() uint64  { return uint64(2*f.bias()+1) << f.fraction }
func (f bigFormat) nan() uint64  { return f.inf() | 1<<(f.fraction-1) }

func (f bigFormat) host(v uint64) float64 {
	magnitude := v &^ f.sign()
	field, mant := int(magnitude>>f.fraction), magnitude%(1<<f.fraction)
	if field > 0 {
		mant += 1 << f.fraction
	}
	x := math.Ldexp(float64(mant), max(field, 1)-f.bias()-f.fraction)
	switch {
	case magnitude > f.inf():
		return math.NaN()
	case magnitude == f.inf():
		x = math.Inf(1)
	}
	if v != magnitude {
		return -x
	}
	return x
}

func (f bigFormat) decode(v uint64) *big.Float { return fromHost(f.host(v)) }

func fromHost(x float64) *big.Float {
	if math.IsNaN(x) {
		return nil
	}
	return big.NewFloat(x)
}

func scaled(x *big.Float, by int) *big.Float { return new(big.Float).SetMantExp(x, by) }

// whole rounds a finite x to an integer, by adding a number so large that no fraction fits beside it.
func whole(x *big.Float, mode term.Rounding) *big.Float {
	if x.IsInt() {
		return x
	}
	large := big.NewFloat(math.Copysign(0x1p70, float64(x.Sign())))
	sum := new(big.Float).SetPrec(71).SetMode(bigModes[mode]).Add(x, large)
	sum.Sub(sum, large).Abs(sum)
	if x.Signbit() {
		sum.Neg(sum)
	}
	return sum
}

func (f bigFormat) encode(x *big.Float, r term.Round) uint64 {
	if x == nil {
		return f.nan()
	}
	var sign uint64
	if x.Signbit() {
		sign = f.sign()
	}
	y := new(big.Float).SetPrec(uint(f.fraction + 1)).SetMode(bigModes[r.Mode]).Set(x)
	field := y.MantExp(nil) - 1 + f.bias()
	inward := r.Mode == term.TowardZero || r.Mode == term.Up && sign != 0 || r.Mode == term.Down && sign == 0
	switch {
	case x.IsInf(), field > 2*f.bias() && !inward:
		return sign | f.inf()
	case field > 2*f.bias():
		return sign | (f.inf() - 1)
	case x.Sign() == 0, field < 1 && r.Flush:
		return sign
	case field < 1:
		units, _ := new(big.Float).Abs(whole(scaled(x, f.bias()-1+f.fraction), r.Mode)).Uint64()
		return sign | units
	}
	mant, _ := scaled(y.Abs(y), f.bias()-field+f.fraction).Uint64()
	return sign | uint64(field)<<f.fraction | mant%(1<<f.fraction)
}

// exactly applies an operation of math/big with the given precision, giving nil for NaN.
func exactly(op func(z, x, y *big.Float) *big.Float, x, y *big.Float, precision uint, r term.Round) (z *big.Float) {
	if x == nil || y == nil {
		return nil
	}
	defer func() {
		if p := recover(); p != nil {
			_ = p.(big.ErrNaN)
		}
	}()
	return op(new(big.Float).SetPrec(precision).SetMode(bigModes[r.Mode]), x, y)
}

func bigSum(x, y *big.Float, r term.Round) *big.Float {
	if x != nil && y != nil && x.Sign() == 0 && y.Sign() == 0 && x.Signbit() != y.Signbit() && r.Mode == term.Down {
		return big.NewFloat(math.Copysign(0, -1)) // math/big ignores the mode for two zeros.
	}
	return exactly((*big.Float).Add, x, y, 4400, r)
}

func bigProduct(x, y *big.Float) *big.Float {
	return exactly((*big.Float).Mul, x, y, 106, term.Round{})
}

// An inexact quotient or root of 53-bit numbers never comes within 200 bits of a rounding boundary.
const ample = 200

func bigSqrt(x *big.Float) *big.Float {
	if x == nil || x.Sign() < 0 {
		return nil
	}
	// Dropping the last bits makes an exact root exact, however Sqrt rounds.
	return new(big.Float).SetPrec(ample + 64).Sqrt(x).SetPrec(ample)
}

func saturate(x *big.Float, lowest, highest *big.Float, width int) uint64 {
	switch {
	case x == nil:
		return 0
	case x.Cmp(lowest) < 0:
		x = lowest
	case x.Cmp(highest) > 0:
		x = highest
	}
	n, _ := x.Int(nil)
	return n.Mod(n, new(big.Int).Lsh(big.NewInt(1), uint(width))).Uint64()
}

// floatCase is an operation and its reference.
type floatCase struct {
	name   string
	widths []int
	build  func(x []term.Term) term.Term
	want   func(x []uint64) uint64
}

func (f bigFormat) arithmetic(r term.Round) []floatCase {
	w, in := f.width, f.decode
	return []floatCase{
		{"add", []int{w, w}, func(x []term.Term) term.Term { return x[0].FAdd(x[1], r) },
			func(x []uint64) uint64 { return f.encode(bigSum(in(x[0]), in(x[1]), r), r) }},
		{"mul", []int{w, w}, func(x []term.Term) term.Term { return x[0].FMul(x[1], r) },
			func(x []uint64) uint64 { return f.encode(bigProduct(in(x[0]), in(x[1])), r) }},
		{"div", []int{w, w}, func(x []term.Term) term.Term { return x[0].FDiv(x[1], r) },
			func(x []uint64) uint64 { return f.encode(exactly((*big.Float).Quo, in(x[0]), in(x[1]), ample, r), r) }},
		{"fma", []int{w, w, w}, func(x []term.Term) term.Term { return x[0].FMA(x[1], x[2], r) },
			func(x []uint64) uint64 { return f.encode(bigSum(bigProduct(in(x[0]), in(x[1])), in(x[2]), r), r) }},
		{"rem", []int{w, w}, func(x []term.Term) term.Term { return x[0].FRem(x[1]) },
			func(x []uint64) uint64 { return f.encode(fromHost(math.Mod(f.host(x[0]), f.host(x[1]))), term.Round{}) }},
		{"scale", []int{w, 32}, func(x []term.Term) term.Term { return x[0].FScale(x[1], r) },
			func(x []uint64) uint64 {
				return f.encode(bigProduct(in(x[0]), scaled(big.NewFloat(1), max(-3000, min(int(int32(x[1])), 3000)))), r)
			}},
	}
}

// unary returns the rounded operations on one operand of f's width.
func (f bigFormat) unary(r term.Round) []floatCase {
	w := []int{f.width}
	cases := []floatCase{
		{"sqrt", w, func(x []term.Term) term.Term { return x[0].FSqrt(r) },
			func(x []uint64) uint64 { return f.encode(bigSqrt(f.decode(x[0])), r) }},
		{"roundint", w, func(x []term.Term) term.Term { return x[0].FRoundInt(r.Mode) },
			func(x []uint64) uint64 {
				v := f.decode(x[0])
				if v != nil && !v.IsInf() {
					v = whole(v, r.Mode)
				}
				return f.encode(v, r)
			}},
		{"from unsigned", w, func(x []term.Term) term.Term { return x[0].UIntToFloat(f.width, r) },
			func(x []uint64) uint64 { return f.encode(new(big.Float).SetUint64(x[0]), r) }},
		{"from signed", w, func(x []term.Term) term.Term { return x[0].SIntToFloat(f.width, r) },
			func(x []uint64) uint64 { return f.encode(new(big.Float).SetInt64(int64(x[0]^f.sign()-f.sign())), r) }},
	}
	for _, to := range formats {
		cases = append(cases, floatCase{
			fmt.Sprint("to f", to.width), w, func(x []term.Term) term.Term { return x[0].FConvert(to.width, r) },
			func(x []uint64) uint64 { return to.encode(f.decode(x[0]), r) }})
	}
	return cases
}

func (f bigFormat) toIntegers() []floatCase {
	var cases []floatCase
	for _, width := range []int{1, 8, 16, 32, 64} {
		all := ^uint64(0) >> (64 - width)
		zero, highest := new(big.Float), new(big.Float).SetUint64(all)
		lowestSigned, highestSigned := new(big.Float).SetInt64(-1<<(width-1)), new(big.Float).SetUint64(all>>1)
		cases = append(cases,
			floatCase{fmt.Sprint("to u", width), []int{f.width}, func(x []term.Term) term.Term { return x[0].FloatToUInt(width) },
				func(x []uint64) uint64 { return saturate(f.decode(x[0]), zero, highest, width) }},
			floatCase{fmt.Sprint("to i", width), []int{f.width}, func(x []term.Term) term.Term { return x[0].FloatToSInt(width) },
				func(x []uint64) uint64 { return saturate(f.decode(x[0]), lowestSigned, highestSigned, width) }})
	}
	return cases
}

// check compares the reference with the evaluator, which may use the host's FPU, and with constant
// folding, which never does.
func (c floatCase) check(t *testing.T, label any, inputs int, fill func(i int, x []uint64)) {
	t.Helper()
	result, operands := termtest.Op{Widths: c.widths, Build: c.build}.Apply(term.NewGraph())
	var e term.Evaluator
	e.Plan(result)
	folding := term.NewGraph()
	x, constants := make([]uint64, len(operands)), make([]term.Term, len(operands))
	for start := 0; start < inputs; start += term.Lanes {
		for slot := range term.Lanes {
			fill(start+slot, x)
			for i, operand := range operands {
				e.Set(operand)[slot] = x[i]
			}
		}
		e.Run()
		for slot, got := range e.Value(result) {
			folding.Reset()
			for i, operand := range operands {
				x[i] = e.Value(operand)[slot]
				constants[i] = folding.Const(c.widths[i], x[i])
			}
			folded, _ := c.build(constants).Const()
			if want := c.want(x); got != want || folded != want {
				t.Fatalf("f%d %s %v of %#x: evaluated %#x, folded %#x, want %#x", c.widths[0], c.name, label, x, got, folded, want)
			}
		}
	}
}

// aim fills x with random operands, and often ties the last to the others so that the result
// cancels or lies beside the smallest normal.
func (f bigFormat) aim(rng *rand.Rand, widths []int, x []uint64) {
	for i, width := range widths {
		x[i] = termtest.Value(rng, width)
	}
	last := len(x) - 1
	if last == 0 || widths[last] != f.width || rng.IntN(2) == 0 {
		return
	}
	a, b, smallest := f.host(x[0]), f.host(x[1]), f.host(1<<f.fraction)
	target := []float64{-a, smallest / a, a / smallest}[rng.IntN(3)]
	if last == 2 {
		target = -a * b
	}
	x[last] = (f.encode(fromHost(target), term.Round{}) + rng.Uint64N(3) - 1) & (f.sign()<<1 - 1)
}

func TestFloatAgainstBig(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, f := range formats {
		run := func(label any, cases []floatCase) {
			for _, c := range cases {
				c.check(t, label, 3000**effort, func(_ int, x []uint64) { f.aim(rng, c.widths, x) })
			}
		}
		for _, r := range allRounds() {
			run(r, f.arithmetic(r))
			run(r, f.unary(r))
		}
		run("", f.toIntegers())
	}
}

func TestEveryHalf(t *testing.T) {
	run := func(label any, cases []floatCase) {
		for _, c := range cases {
			c.check(t, label, 1<<16, func(i int, x []uint64) { x[0] = uint64(i) })
		}
	}
	for _, r := range allRounds() {
		run(r, f16.unary(r))
	}
	run("", f16.toIntegers())
}

func TestFlushLooksAtFullPrecision(t *testing.T) {
	g := term.NewGraph()
	smallest, belowOne := g.Const(32, 0x00800000), g.Const(32, 0x3f7fffff)
	if got := smallest.FMul(belowOne, term.Round{}); got != smallest {
		t.Errorf("with denormals: got %v, want %v", got, smallest)
	}
	if got := smallest.FMul(belowOne, term.Round{Flush: true}); got != smallest.K(0) {
		t.Errorf("flushed: got %v, want 0", got)
	}
}
