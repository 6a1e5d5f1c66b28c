package term

import "math/bits"

// partial is a value whose free bits may be anything. Its methods named after operations return the
// free bits of their result, perhaps with more set above its width.
type partial struct{ value, free uint64 }

const allFree = ^uint64(0)

func (p partial) min() uint64 { return p.value &^ p.free }
func (p partial) max() uint64 { return p.value | p.free }

// freeBits returns the free bits of the result, given that some operand has one.
func (op operation) freeBits(a, b partial) uint64 {
	switch op.kind {
	case KindAdd:
		return a.add(b)
	case KindSub:
		return a.sub(b)
	case KindMul:
		return a.mul(b)
	case KindShl, KindLShr, KindAShr, KindLaneBit:
		return a.shift(op, b)
	case KindULt:
		return a.less(b).free
	case KindSLt:
		return a.biased(uint(op.inWidth)).less(b.biased(uint(op.inWidth))).free
	case KindMulHiU, KindPopCount, KindClz, KindCtz: // Setting bits moves these one way only.
		return between(op.apply(a.min(), b.min(), 0), op.apply(a.max(), b.max(), 0))
	case KindUDiv:
		return between(op.apply(a.min(), b.max(), 0), op.apply(a.max(), b.min(), 0))
	case KindURem:
		if b.min() == 0 {
			return between(0, a.max())
		}
		return between(0, min(a.max(), b.max()-1))
	case KindMulHiS:
		return allFree * bit(a.max() != 0 && b.max() != 0)
	default:
		return allFree
	}
}

// freeBits returns the free bits after one step of a reduction.
func (op ReduceOp) freeBits(a, b partial, width uint) uint64 {
	switch op {
	case ReduceAdd:
		return a.add(b)
	case ReduceAnd:
		return a.and(b)
	case ReduceOr:
		return a.or(b)
	case ReduceXor:
		return a.free | b.free
	case ReduceUMin:
		return a.less(b).choose(a, b)
	case ReduceUMax:
		return a.less(b).choose(b, a)
	case ReduceSMin:
		return a.biased(width).less(b.biased(width)).choose(a, b)
	default:
		return a.biased(width).less(b.biased(width)).choose(b, a)
	}
}

// between returns the bits that are not the same in all numbers from x to y.
func between(x, y uint64) uint64 { return ones(uint(bits.Len64(x ^ y))) }

// join returns the free bits of a value that is either p or q.
func (p partial) join(q partial) uint64 { return p.free | q.free | (p.value ^ q.value) }

func (p partial) and(q partial) uint64 { return (p.free | q.free) & p.max() & q.max() }
func (p partial) or(q partial) uint64  { return (p.free | q.free) &^ (p.min() | q.min()) }

func (p partial) eq(q partial) uint64 {
	free := p.free | q.free
	return bit(free != 0) & bit((p.value^q.value)&^free == 0)
}

func (p partial) choose(a, b partial) uint64 {
	return b.free ^ (a.free^b.free)&-p.value | a.join(b)&-p.free
}

// A carry that is the same for the smallest and the largest operands is the same for all.
func (p partial) add(q partial) uint64 {
	return (p.min() + q.min()) ^ (p.max() + q.max()) | p.free | q.free
}

func (p partial) sub(q partial) uint64 {
	return (p.min() - q.max()) ^ (p.max() - q.min()) | p.free | q.free
}

func (p partial) mul(q partial) uint64 {
	lowest := min(
		bits.TrailingZeros64(p.free)+bits.TrailingZeros64(q.max()),
		bits.TrailingZeros64(q.free)+bits.TrailingZeros64(p.max()))
	free := allFree << lowest
	if overflow, largest := bits.Mul64(p.max(), q.max()); overflow == 0 {
		free &= between(p.min()*q.min(), largest)
	}
	return free
}

// shift joins the results of every amount that is possible.
func (p partial) shift(op operation, amount partial) uint64 {
	result := op.apply(p.value, amount.value, 0)
	freeAt := func(by uint64) uint64 { return op.apply(p.free, by, 0) | (op.apply(p.value, by, 0) ^ result) }
	free := freeAt(amount.max()) // All amounts from 64 up act alike.
	for by := range amount.lowChoices {
		if free == ones(uint(op.width)) {
			break
		}
		free |= freeAt(by)
	}
	return free
}

// lowChoices yields p for each choice of the free bits among its lowest six, with the others clear.
func (p partial) lowChoices(yield func(uint64) bool) {
	free := p.free % Lanes
	for choice := free; yield(p.min()|choice) && choice != 0; {
		choice = (choice - 1) & free
	}
}

// less returns the boolean p < q, unsigned.
func (p partial) less(q partial) partial {
	return partial{bit(p.value < q.value), bit(p.min() < q.max()) & bit(p.max() >= q.min())}
}

// biased flips the sign bit, which turns signed order into unsigned order.
func (p partial) biased(width uint) partial { return partial{p.value ^ 1<<(width-1), p.free} }
