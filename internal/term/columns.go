package term

import (
	"iter"
	"math/bits"
)

// applyColumns computes 64 values at once. The common kinds have loops of their own, which must
// agree with apply.
func (op operation) applyColumns(out, a, b, c *Column) {
	switch {
	case op.kind.IsCrossLane():
		op.crossLaneColumns(out, a, b)
	case op.kind.IsFloat():
		op.floatColumns(out, a, b, c)
	case !op.integerColumns(out, a, b, c):
		mask := ones(uint(op.width))
		for i := range out {
			out[i] = op.applyInteger(a[i], b[i], c[i]) & mask
		}
	}
}

// integerColumns reports false if the kind has no loop of its own.
func (op operation) integerColumns(out, a, b, c *Column) bool {
	mask, w := ones(uint(op.width)), uint(op.inWidth)
	switch op.kind {
	case KindAdd:
		each(out, a, b, func(x, y uint64) uint64 { return (x + y) & mask })
	case KindSub:
		each(out, a, b, func(x, y uint64) uint64 { return (x - y) & mask })
	case KindMul:
		each(out, a, b, func(x, y uint64) uint64 { return x * y & mask })
	case KindAnd:
		each(out, a, b, func(x, y uint64) uint64 { return x & y })
	case KindOr:
		each(out, a, b, func(x, y uint64) uint64 { return x | y })
	case KindXor:
		each(out, a, b, func(x, y uint64) uint64 { return x ^ y })
	case KindNot:
		each(out, a, b, func(x, _ uint64) uint64 { return x ^ mask })
	case KindShl:
		each(out, a, b, func(x, y uint64) uint64 { return x << y & mask })
	case KindLShr, KindLaneBit:
		each(out, a, b, func(x, y uint64) uint64 { return x >> y & mask })
	case KindAShr:
		each(out, a, b, func(x, y uint64) uint64 { return uint64(signed(x, w)>>y) & mask })
	case KindEq:
		each(out, a, b, func(x, y uint64) uint64 { return bit(x == y) })
	case KindULt:
		each(out, a, b, func(x, y uint64) uint64 { return bit(x < y) })
	case KindSLt:
		sign := uint64(1) << (w - 1)
		each(out, a, b, func(x, y uint64) uint64 { return bit(x^sign < y^sign) })
	case KindExtract:
		each(out, a, b, func(x, _ uint64) uint64 { return x >> (op.param & 63) & mask })
	case KindSExt:
		sign := uint64(1) << (w - 1)
		each(out, a, b, func(x, _ uint64) uint64 { return (x ^ sign - sign) & mask })
	case KindConcat:
		low := op.width - op.inWidth
		each(out, a, b, func(x, y uint64) uint64 { return x<<(low&63) | y })
	case KindSelect:
		selectColumns(out, a, b, c)
	default:
		return false
	}
	return true
}

// each must stay small enough to be inlined, and f with it: a call for every slot is several times slower.
func each(out, a, b *Column, f func(x, y uint64) uint64) {
	for i := range out {
		out[i] = f(a[i], b[i])
	}
}

func selectColumns(out, cond, a, b *Column) {
	for i := range Lanes / 2 {
		j := i + Lanes/2
		out[i], out[j] = b[i]^(a[i]^b[i])&-cond[i], b[j]^(a[j]^b[j])&-cond[j]
	}
}

func (op operation) crossLaneColumns(out, a, b *Column) {
	switch op.kind {
	case KindBallot:
		out.Fill(a.Ballot())
	case KindPermute:
		for i := range out {
			out[i] = a[b[i]%Lanes]
		}
	default:
		total := a[0]
		for _, v := range a[1:] {
			total = ReduceOp(op.param).combine(total, v, uint(op.width))
		}
		out.Fill(total)
	}
}

// Ballot returns the mask whose bit i is the lowest bit of slot i.
func (c *Column) Ballot() uint64 {
	var mask uint64
	for i := Lanes - 1; i >= 0; i-- {
		mask = mask<<1 | c[i]&1
	}
	return mask
}

// EachLane yields the lanes of a mask.
func EachLane(mask uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for ; mask != 0 && yield(bits.TrailingZeros64(mask)); mask &= mask - 1 {
		}
	}
}
