package term

import (
	"math"
	"math/bits"
)

func (f *format) add(a, b uint64, r Round) uint64 {
	if a&^f.sign < b&^f.sign {
		a, b = b, a
	}
	switch {
	case f.isNaN(a), f.isInf(a) && a^b == f.sign:
		return f.nan
	case a^b == f.sign:
		return f.cancelled(r)
	case f.isInf(a), f.isZero(b):
		return f.scale(a, 0, r)
	}
	large, exp := f.unpack(a)
	small, smallExp := f.unpack(b)
	gap := uint(exp-smallExp) + 1 // One more bit leaves room for the carry.
	small = small>>gap | bit(small&ones(gap) != 0)
	if (a^b)&f.sign != 0 {
		small = -small
	}
	return f.round(a&f.sign, large>>1+small, exp+1, r)
}

func (f *format) mul(a, b uint64, r Round) uint64 {
	if !f.ordinary(a) || !f.ordinary(b) {
		return f.specialProduct(a, b)
	}
	x, xExp := f.unpack(a)
	y, yExp := f.unpack(b)
	hi, lo := bits.Mul64(x, y)
	return f.round((a^b)&f.sign, hi|bit(lo != 0), xExp+yExp+64, r)
}

// specialProduct returns a * b where one of them is a zero, an infinity or a NaN.
func (f *format) specialProduct(a, b uint64) uint64 {
	sign := (a ^ b) & f.sign
	small, large := min(a&^f.sign, b&^f.sign), max(a&^f.sign, b&^f.sign)
	switch {
	case large > f.inf, large == f.inf && small == 0:
		return f.nan
	case large == f.inf:
		return sign | f.inf
	}
	return sign
}

func (f *format) div(a, b uint64, r Round) uint64 {
	if f.isZero(b) || f.isInf(b) {
		return f.specialProduct(a, b^f.inf) // Each is the other's reciprocal.
	}
	if !f.ordinary(a) || !f.ordinary(b) {
		return f.specialProduct(a, b)
	}
	x, xExp := f.unpack(a)
	y, yExp := f.unpack(b)
	quotient, remainder := bits.Div64(x>>1, 0, y)
	return f.round((a^b)&f.sign, quotient|bit(remainder != 0), xExp-yExp-63, r)
}

func (f *format) fma(a, b, c uint64, r Round) uint64 {
	switch {
	case !f.ordinary(a) || !f.ordinary(b):
		return f.add(f.specialProduct(a, b), c, r)
	case f.isZero(c):
		return f.mul(a, b, r)
	case !f.ordinary(c):
		return f.passed(c)
	}
	x, xExp := f.unpack(a)
	y, yExp := f.unpack(b)
	z, zExp := f.unpack(c)

	// Both terms get their leading bit near bit 125, with zeros below that make cancellation exact.
	product, productExp := multiply(x>>1, y>>1), xExp+yExp+2
	addend, addendExp := uint128{z >> 2, 0}, zExp-62
	exp := max(productExp, addendExp)
	product = product.shiftSticky(uint(exp - productExp))
	addend = addend.shiftSticky(uint(exp - addendExp))

	var sum uint128
	sign := (a ^ b) & f.sign
	switch {
	case sign == c&f.sign:
		sum = product.plus(addend)
	case product == addend:
		return f.cancelled(r)
	case product.less(addend):
		sign, sum = c&f.sign, addend.minus(product)
	default:
		sum = product.minus(addend)
	}
	excess := bits.Len64(sum.hi)
	return f.round(sign, sum.shiftSticky(uint(excess)).lo, exp+excess, r)
}

func (f *format) sqrt(a uint64, r Round) uint64 {
	switch {
	case f.isZero(a), a == f.inf:
		return a
	case a > f.inf: // NaN or negative
		return f.nan
	}
	// Widen to 111 or 112 bits with an even exponent, for a root of 56 bits.
	mant, exp := f.unpack(a)
	up := 48 - exp&1
	square := uint128{mant >> (64 - up), mant << up}

	// The host's root is off by a few units at most, and the loops make it exact.
	root := uint64(math.Sqrt(float64(mant) * float64(uint64(1)<<up)))
	for square.less(multiply(root, root)) {
		root--
	}
	for !square.less(multiply(root+1, root+1)) {
		root++
	}
	return f.round(0, root|bit(multiply(root, root) != square), (exp-up)/2, r)
}

func (f *format) rem(a, b uint64) uint64 {
	switch {
	case f.isNaN(a), f.isNaN(b), f.isInf(a), f.isZero(b):
		return f.nan
	case a&^f.sign < b&^f.sign:
		return a
	}
	x, xExp := f.unpack(a)
	y, yExp := f.unpack(b)
	x %= y
	for gap := xExp - yExp; gap > 0; gap -= 64 {
		step := min(gap, 64)
		x = bits.Rem64(x>>(64-step), x<<step, y)
	}
	if x == 0 {
		return a & f.sign
	}
	return f.round(a&f.sign, x, yExp, Round{})
}

type uint128 struct{ hi, lo uint64 }

func multiply(a, b uint64) uint128 {
	hi, lo := bits.Mul64(a, b)
	return uint128{hi, lo}
}

func (u uint128) less(v uint128) bool { return u.hi < v.hi || u.hi == v.hi && u.lo < v.lo }

func (u uint128) plus(v uint128) uint128 {
	lo, carry := bits.Add64(u.lo, v.lo, 0)
	return uint128{u.hi + v.hi + carry, lo}
}

func (u uint128) minus(v uint128) uint128 {
	lo, borrow := bits.Sub64(u.lo, v.lo, 0)
	return uint128{u.hi - v.hi - borrow, lo}
}

// shiftSticky shifts right and sets the lowest bit if any set bit was lost.
func (u uint128) shiftSticky(n uint) uint128 {
	if n < 64 {
		return uint128{u.hi >> n, u.hi<<(64-n) | u.lo>>n | bit(u.lo&ones(n) != 0)}
	}
	return uint128{0, u.hi>>(n-64) | bit(u.lo|u.hi&ones(n-64) != 0)}
}
