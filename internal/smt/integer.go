package smt

import (
	"math/bits"
	"slices"

	"github.com/difftest/difftest/internal/term"
)

// builtins are the kinds that are one function of SMT-LIB.
var builtins = [term.KindEnd]string{
	term.KindAdd: "bvadd", term.KindSub: "bvsub", term.KindMul: "bvmul",
	term.KindUDiv: "bvudiv", term.KindSDiv: "bvsdiv", term.KindURem: "bvurem", term.KindSRem: "bvsrem",
	term.KindAnd: "bvand", term.KindOr: "bvor", term.KindXor: "bvxor", term.KindNot: "bvnot",
	term.KindShl: "bvshl", term.KindLShr: "bvlshr", term.KindAShr: "bvashr", term.KindConcat: "concat",
}

// expression returns the value of t in a lane, from the names of its operands.
func (q *query) expression(t term.Term, lane int) string {
	kind := t.Kind()
	if kind.IsCrossLane() {
		return q.crossLaneExpression(t, lane)
	}
	var x [3]string
	for i := range kind.Operands() {
		x[i] = q.name(t.Operand(i), lane)
	}
	switch {
	case builtins[kind] != "":
		return call(builtins[kind], x[:kind.Operands()]...)
	case kind.IsFloat():
		return q.floatExpression(t, x[0], x[1], x[2])
	}
	return integerExpression(t, x[0], x[1], x[2])
}

func integerExpression(t term.Term, a, b, c string) string {
	width, inWidth := t.Width(), t.Operand(0).Width()
	switch t.Kind() {
	case term.KindMulHiU:
		return extract(call("bvmul", zeroExtend(a, width), zeroExtend(b, width)), width, width)
	case term.KindMulHiS:
		return extract(call("bvmul", signExtend(a, width), signExtend(b, width)), width, width)
	case term.KindEq:
		return asBit(call("=", a, b))
	case term.KindULt:
		return asBit(call("bvult", a, b))
	case term.KindSLt:
		return asBit(call("bvslt", a, b))
	case term.KindSelect:
		return ite(isSet(a), b, c)
	case term.KindExtract:
		return extract(a, t.Low(), width)
	case term.KindZExt:
		return zeroExtend(a, width-inWidth)
	case term.KindSExt:
		return signExtend(a, width-inWidth)
	case term.KindPopCount:
		return popCount(bitsOf(a, width))
	case term.KindClz:
		return zerosBeforeOne(reversed(bitsOf(a, width)))
	case term.KindCtz:
		return zerosBeforeOne(bitsOf(a, width))
	case term.KindReverse:
		return tree("concat", bitsOf(a, width))
	case term.KindLaneBit:
		return extract(call("bvlshr", zeroExtend(a, 64-inWidth), zeroExtend(b, 32)), 0, 1)
	default:
		panic("smt: cannot print " + t.Kind().String())
	}
}

// bitsOf returns the bits of x, lowest first.
func bitsOf(x string, width int) []string {
	each := make([]string, width)
	for i := range each {
		each[i] = extract(x, i, 1)
	}
	return each
}

func reversed(list []string) []string {
	slices.Reverse(list)
	return list
}

func popCount(each []string) string {
	sumWidth := bits.Len(uint(len(each)))
	for i, bit := range each {
		each[i] = zeroExtend(bit, sumWidth-1)
	}
	return zeroExtend(tree("bvadd", each), len(each)-sumWidth)
}

func zerosBeforeOne(each []string) string {
	width := len(each)
	count := literal(uint64(width), width)
	for i, bit := range slices.Backward(each) {
		count = ite(isSet(bit), literal(uint64(i), width), count)
	}
	return count
}
