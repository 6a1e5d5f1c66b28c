// Package termtest makes random operations and values for the tests of terms and of their printer.
package termtest

import (
	"fmt"
	"math/rand/v2"

	"github.com/difftest/difftest/internal/term"
)

// Op is one way to build a term.
type Op struct {
	Name   string
	Widths []int // of the operands
	Build  func(x []term.Term) term.Term
}

// Width returns a random width, most often one that programs use.
func Width(rng *rand.Rand) int {
	if rng.IntN(5) == 0 {
		return 1 + rng.IntN(64)
	}
	return pick(rng, 1, 8, 16, 32, 32, 64)
}

// Value returns a value of the given width, aimed at the edges of integers and floats.
func Value(rng *rand.Rand, width int) uint64 {
	if fraction, isFloat := fractionBits(width); isFloat && rng.IntN(2) == 0 {
		return Float(rng, width, fraction)
	}
	return pattern(rng, width)
}

func fractionBits(width int) (int, bool) {
	switch width {
	case 16:
		return 10, true
	case 32:
		return 23, true
	}
	return 52, width == 64
}

// Float returns a float with the given number of fraction bits, aimed at the edges of rounding.
func Float(rng *rand.Rand, width, fraction int) uint64 {
	top := 1<<(width-fraction-1) - 1
	near := pick(rng, 0, 1, top/2, top/2, top/4, top, rng.IntN(top))
	spread := pick(rng, 0, 1, 2, fraction+2, 64)
	exponent := max(0, min(top, near-spread+rng.IntN(2*spread+1)))
	return rng.Uint64N(2)<<(width-1) | uint64(exponent)<<fraction | pattern(rng, fraction)
}

func pattern(rng *rand.Rand, width int) uint64 {
	all := ^uint64(0) >> (64 - width)
	power := uint64(1) << rng.IntN(width)
	return all & pick(rng,
		0, all, rng.Uint64N(4), -rng.Uint64N(4), rng.Uint64N(70), -rng.Uint64N(300), all>>1+rng.Uint64N(3),
		power, power-1, -power, power|1<<rng.IntN(width), rng.Uint64()&-power, rng.Uint64(), rng.Uint64())
}

func pick[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

// Ops returns every operation that gives the width, each with random parameters.
func Ops(rng *rand.Rand, width int) []Op {
	var ops opList
	ops.addArithmetic(width)
	ops.addResizing(rng, width)
	ops.addCrossLane(rng, width)
	floatWidth := pick(rng, 16, 32, 64)
	ops.unary("floattosint", floatWidth, func(a term.Term) term.Term { return a.FloatToSInt(width) })
	ops.unary("floattouint", floatWidth, func(a term.Term) term.Term { return a.FloatToUInt(width) })
	if width == 1 {
		ops.addBoolean(Width(rng))
	}
	if _, isFloat := fractionBits(width); isFloat {
		ops.addFloat(rng, width, term.Round{Mode: term.Rounding(rng.IntN(5)), Flush: rng.IntN(2) == 0})
	}
	return ops
}

type opList []Op

func (l *opList) unary(name string, width int, build func(a term.Term) term.Term) {
	*l = append(*l, Op{name, []int{width}, func(x []term.Term) term.Term { return build(x[0]) }})
}

func (l *opList) binary(name string, a, b int, build func(a, b term.Term) term.Term) {
	*l = append(*l, Op{name, []int{a, b}, func(x []term.Term) term.Term { return build(x[0], x[1]) }})
}

func (l *opList) addArithmetic(w int) {
	l.binary("add", w, w, term.Term.Add)
	l.binary("sub", w, w, term.Term.Sub)
	l.binary("mul", w, w, term.Term.Mul)
	l.binary("mulhiu", w, w, term.Term.MulHiU)
	l.binary("mulhis", w, w, term.Term.MulHiS)
	l.binary("udiv", w, w, term.Term.UDiv)
	l.binary("sdiv", w, w, term.Term.SDiv)
	l.binary("urem", w, w, term.Term.URem)
	l.binary("srem", w, w, term.Term.SRem)
	l.binary("and", w, w, term.Term.And)
	l.binary("or", w, w, term.Term.Or)
	l.binary("xor", w, w, term.Term.Xor)
	l.binary("shl", w, w, term.Term.Shl)
	l.binary("lshr", w, w, term.Term.LShr)
	l.binary("ashr", w, w, term.Term.AShr)
	l.unary("not", w, term.Term.Not)
	l.unary("neg", w, term.Term.Neg)
	l.unary("popcount", w, term.Term.PopCount)
	l.unary("clz", w, term.Term.Clz)
	l.unary("ctz", w, term.Term.Ctz)
	l.unary("reverse", w, term.Term.Reverse)
	*l = append(*l, Op{"select", []int{1, w, w}, func(x []term.Term) term.Term { return x[0].Select(x[1], x[2]) }})
}

func (l *opList) addBoolean(w int) {
	l.binary("eq", w, w, term.Term.Eq)
	l.binary("ne", w, w, term.Term.Ne)
	l.binary("ult", w, w, term.Term.ULt)
	l.binary("ule", w, w, term.Term.ULe)
	l.binary("slt", w, w, term.Term.SLt)
	l.binary("sle", w, w, term.Term.SLe)
	l.unary("iszero", w, term.Term.IsZero)
	l.unary("nonzero", w, term.Term.NonZero)
	l.unary("lanebit", 32, term.Term.LaneBit)
	l.unary("lanebit", 64, term.Term.LaneBit)
}

func (l *opList) addResizing(rng *rand.Rand, w int) {
	wide := max(w, Width(rng), Width(rng))
	lo := pick(rng, 0, wide-w, rng.IntN(wide-w+1))
	l.unary(fmt.Sprint("extract ", lo), wide, func(a term.Term) term.Term { return a.Extract(lo, w) })
	by := rng.Uint64N(uint64(w + 1))
	l.unary(fmt.Sprint("shl ", by), w, func(a term.Term) term.Term { return a.Shl(a.K(by)) })
	l.unary(fmt.Sprint("lshr ", by), w, func(a term.Term) term.Term { return a.LShr(a.K(by)) })
	l.unary(fmt.Sprint("ashr ", by), w, func(a term.Term) term.Term { return a.AShr(a.K(by)) })
	if w == 1 {
		return
	}
	narrow := pick(rng, 1, w/2, w/2, 1+rng.IntN(w-1))
	l.unary("zext", narrow, func(a term.Term) term.Term { return a.ZExt(w) })
	l.unary("sext", narrow, func(a term.Term) term.Term { return a.SExt(w) })
	l.binary("concat", w-narrow, narrow, term.Term.Concat)
}

func (l *opList) addCrossLane(rng *rand.Rand, w int) {
	op := term.ReduceOp(rng.IntN(8))
	l.unary(fmt.Sprint("reduce ", op), w, func(a term.Term) term.Term { return a.Reduce(op) })
	l.binary("permute", w, Width(rng), term.Term.Permute)
	if w == 64 {
		l.unary("ballot", 1, term.Term.Ballot)
	}
}

func (l *opList) addFloat(rng *rand.Rand, w int, r term.Round) {
	rounded := func(name string) string { return fmt.Sprint(name, " ", r) }
	l.binary(rounded("fadd"), w, w, func(a, b term.Term) term.Term { return a.FAdd(b, r) })
	l.binary(rounded("fmul"), w, w, func(a, b term.Term) term.Term { return a.FMul(b, r) })
	l.binary(rounded("fdiv"), w, w, func(a, b term.Term) term.Term { return a.FDiv(b, r) })
	l.binary(rounded("fscale"), w, 32, func(a, b term.Term) term.Term { return a.FScale(b, r) })
	l.binary("frem", w, w, term.Term.FRem)
	l.unary(rounded("fsqrt"), w, func(a term.Term) term.Term { return a.FSqrt(r) })
	l.unary(rounded("froundint"), w, func(a term.Term) term.Term { return a.FRoundInt(r.Mode) })
	l.unary(rounded("fconvert"), pick(rng, 16, 32, 64), func(a term.Term) term.Term { return a.FConvert(w, r) })
	l.unary(rounded("sinttofloat"), Width(rng), func(a term.Term) term.Term { return a.SIntToFloat(w, r) })
	l.unary(rounded("uinttofloat"), Width(rng), func(a term.Term) term.Term { return a.UIntToFloat(w, r) })
	fn := term.ApproxFn(rng.IntN(7))
	l.unary(fmt.Sprint("approx ", fn), w, func(a term.Term) term.Term { return a.Approx(fn) })
	*l = append(*l, Op{rounded("fma"), []int{w, w, w}, func(x []term.Term) term.Term { return x[0].FMA(x[1], x[2], r) }})
}

// Apply builds op on fresh varying variables, which leaves nothing to simplify.
func (op Op) Apply(g *term.Graph) (result term.Term, operands []term.Term) {
	for _, width := range op.Widths {
		operands = append(operands, g.Var(width, false))
	}
	return op.Build(operands), operands
}

// FillWave gives each planned variable random values that make one wave.
func FillWave(rng *rand.Rand, e *term.Evaluator) {
	for _, v := range e.Vars() {
		column := e.Set(v)
		for lane := range column {
			switch {
			case v.IsLane():
				column[lane] = uint64(lane)
			case v.Uniform() && lane > 0:
				column[lane] = column[0]
			default:
				column[lane] = Value(rng, v.Width())
			}
		}
	}
}
