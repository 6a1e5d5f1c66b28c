package kernelgen

import (
	"github.com/difftest/difftest/gen/internal/choice"
)

// The idioms are what programs write for the things that a GPU has one instruction for.

func intIdioms() []weighted {
	return []weighted{
		{5, (*builder).bitField}, {3, (*builder).bitInsert}, {6, (*builder).byteShuffle}, {3, (*builder).dotProduct},
		{4, (*builder).intClamp}, {2, (*builder).intMedian}, {3, (*builder).wideProduct}, {4, (*builder).multiplyAdd},
		{2, (*builder).distance}, {4, (*builder).threeOperands}, {3, (*builder).logicTree}, {2, (*builder).rotation},
		{3, (*builder).halves}, {2, (*builder).clampedTruncation}, {1, (*builder).average}, {2, (*builder).signBitOp},
	}
}

func (b *builder) bitField(t typ) (value, bool) {
	x, length, from := b.value(t), b.fieldWidth(t), b.bitPosition(t)
	switch b.Below(6) {
	case 0:
		return b.op("and", b.shiftBy(b.word("lshr ashr"), x, from), mask(t, length, choice.Of(b.Dice, 0, 0, b.bitPosition(t)))), true
	case 1:
		return b.shiftBy(b.word("lshr ashr shl"), b.op("and", x, mask(t, length, from)), choice.Of(b.Dice, from, b.bitPosition(t))), true
	case 2:
		return b.op("and", b.op("lshr", x, b.amount(t)), choice.Of(b.Dice, b.lowOnes, func(t typ) value { return mask(t, length, 0) })(t)), true
	case 3:
		amount := b.amount(t)
		return b.op(b.word("lshr ashr"), b.op("shl", x, amount), amount), true
	case 4:
		return b.resize(b.word("sext zext"), b.resize("zext", b.shiftBy("lshr", x, from), t.of(integer(length))), t), true
	}
	return b.shiftBy(b.word("lshr ashr ashr"), b.shiftBy("shl", x, t.bits-length-from), t.bits-length), true
}

// lowOnes returns a mask whose length is computed.
func (b *builder) lowOnes(t typ) value {
	switch b.Below(3) {
	case 0:
		return b.op("add", b.op("shl", number(t, 1), b.amount(t)), number(t, -1))
	case 1:
		return b.not(b.op("shl", number(t, -1), b.amount(t)))
	}
	return b.op("lshr", number(t, -1), b.amount(t))
}

func (b *builder) bitInsert(t typ) (value, bool) {
	x, y := b.value(t), b.operand(t)
	m := b.operand(t)
	if b.OneIn(4) {
		m = b.op("shl", b.lowOnes(t), b.amount(t))
	}
	if b.OneIn(2) {
		return b.op("xor", b.op("and", b.op("xor", x, y), m), y), true
	}
	return b.op("or", b.op("and", x, m), b.op("and", b.not(m), y)), true
}

// field returns piece i, of so many bits, of a source, as a value of type t.
func (b *builder) field(source value, i, bits int, signed bool, t typ) value {
	extension := map[bool]string{false: "zext", true: "sext"}[signed]
	switch {
	case source.n != t.n:
		return b.resize(extension, b.element(source, i%source.n), t)
	case signed || b.OneIn(3):
		return b.resize(extension, b.resize(extension, b.shiftBy(b.word("lshr lshr ashr"), source, i*bits), t.of(integer(bits))), t)
	}
	return b.resize(extension, b.op("and", b.shiftBy(b.word("lshr lshr ashr"), source, i*bits), mask(source.typ, bits, 0)), t)
}

// packed returns a value that holds pieces of so many bits, and their number.
func (b *builder) packed(t typ, bits int) (source value, pieces int) {
	if t.n == 0 && b.OneIn(3) {
		source = b.value(integer(bits).times(choice.Of(b.Dice, 32/bits, 32/bits, 64/bits, 3)))
		return source, source.n
	}
	source = b.value(choice.Of(b.Dice, t, t, t.of(i32), t.of(i64)))
	return source, max(source.bits/bits, 1)
}

// byteShuffle puts a word together from pieces of others.
func (b *builder) byteShuffle(t typ) (value, bool) {
	if t.bits < 16 || t.bits > 64 || t.n > 2 {
		return value{}, false
	}
	bits := choice.Of(b.Dice, 8, 8, 8, min(16, t.bits/2))
	var sources [2]value
	var counts [2]int
	var whole value
	for _, to := range b.permutation(t.bits / bits)[:b.Between(2, min(t.bits/bits, 4))] {
		k := b.Below(2)
		if counts[k] == 0 {
			sources[k], counts[k] = b.packed(t, bits)
		}
		var piece value
		switch from := b.Below(counts[k]); {
		case sources[k].typ != t || b.OneIn(3):
			piece = b.shiftBy("shl", b.field(sources[k], from, bits, b.OneIn(8), t), to*bits)
		default: // moved first, and masked where it lands
			piece = b.shiftBy(b.word("lshr lshr ashr"), b.shiftBy("shl", sources[k], (to-from)*bits), (from-to)*bits)
			piece = b.op("and", piece, mask(t, bits*choice.Of(b.Dice, 1, 1, 1, 2), to*bits))
		}
		whole = b.accumulate("or", whole, piece)
	}
	return whole, true
}

// accumulate joins a term to a total, which is the zero value at first.
func (b *builder) accumulate(name string, total, term value) value {
	if total.text == "" {
		return term
	}
	return b.op(name, total, term)
}

func (b *builder) permutation(n int) []int {
	order := make([]int, n)
	for i := range order {
		k := b.Below(i + 1)
		order[i] = order[k]
		order[k] = i
	}
	return order
}

func (b *builder) dotProduct(t typ) (value, bool) {
	if t.n > 0 || t.bits < 16 || t.bits > 64 || t != i32 && b.OneIn(2) {
		return value{}, false
	}
	bits := choice.Of(b.Dice, 8, 8, 8, min(16, t.bits/2))
	x, xs := b.packed(t, bits)
	y, ys := b.packed(t, bits)
	xSigned := b.OneIn(2)
	ySigned, total := xSigned != b.OneIn(6), value{}
	if b.OneIn(2) {
		total = b.operand(t)
	}
	for _, i := range b.permutation(32 / bits)[:b.Between(2, 32/bits)] {
		k := choice.Of(b.Dice, i, i, i, b.Below(ys))
		total = b.accumulate("add", total, b.op("mul", b.field(x, i%xs, bits, xSigned, t), b.field(y, k%ys, bits, ySigned, t)))
	}
	return total, true
}

// bounds returns two constants, which are mostly in order.
func (b *builder) bounds(t typ) (low, high value) {
	if k := min(b.fieldWidth(t), 62); b.OneIn(2) {
		return number(t, choice.Of(b.Dice, 0, -1<<k, -1<<(k-1))), number(t, choice.Of(b.Dice, 1<<k-1, 1<<(k-1)-1))
	}
	if k := b.Between(-20, 70); b.OneIn(2) {
		return number(t, k), number(t, k+b.Between(-2, 200))
	}
	return b.operand(t), b.operand(t)
}

func (b *builder) clamp(x, low, high value) value {
	sign := b.word("s s u")
	if b.OneIn(2) {
		return b.minMax(sign+"min", b.minMax(sign+"max", x, low), high)
	}
	return b.minMax(sign+"max", b.minMax(sign+"min", x, high), low)
}

func (b *builder) intClamp(t typ) (value, bool) {
	low, high := b.bounds(t)
	return b.clamp(b.maybeNarrow(t), low, high), true
}

// clampedTruncation saturates a wider value to the type's range, or nearly.
func (b *builder) clampedTruncation(t typ) (value, bool) {
	if t.bits > 32 {
		return value{}, false
	}
	wide := t.of(choice.Of(b.Dice, integer(2*t.bits), i64, integer(max(2*t.bits, 32))))
	low, high := number(wide, -1<<(t.bits-1)), number(wide, 1<<(t.bits-1)-1)
	switch b.Below(4) {
	case 0:
		low, high = number(wide, 0), mask(wide, t.bits, 0)
	case 1:
		low, high = b.bounds(wide)
	}
	x := b.shiftBy("ashr", b.value(wide), choice.Of(b.Dice, 0, 0, b.bitPosition(wide)))
	return b.cast("trunc", b.clamp(x, low, high), t), true
}

func (b *builder) intMedian(t typ) (value, bool) {
	sign := b.word("s u")
	return b.median(t, sign+"min", sign+"max", b.minMax), true
}

// median writes the middle, the least or the greatest of three, in terms of the least and the greatest of two.
func (b *builder) median(t typ, least, greatest string, write func(string, value, value) value) value {
	x, y, z := b.value(t), b.operand(t), b.operand(t)
	if b.OneIn(2) {
		least, greatest = greatest, least
	}
	if b.OneIn(2) {
		return write(choice.Of(b.Dice, least, least, greatest), write(least, x, y), z)
	}
	return write(greatest, write(least, x, y), write(least, write(greatest, x, y), z))
}

// wideProduct takes the high part of a product that is twice as wide.
func (b *builder) wideProduct(t typ) (value, bool) {
	if t.bits > 64 || t.width() > 128 {
		return value{}, false
	}
	wide, extension := t.of(integer(2*t.bits)), choice.Of(b.Dice, extensions...)
	x, y := b.operands(t, 30)
	product := b.op("mul", b.resize(extension, x, wide), b.resize(extension, y, wide))
	if b.OneIn(4) {
		product = b.op("add", product, b.operand(wide))
	}
	return b.cast("trunc", b.shiftBy("lshr", product, choice.Of(b.Dice, t.bits, t.bits, t.bits, b.bitPosition(wide))), t), true
}

func (b *builder) multiplyAdd(t typ) (value, bool) {
	x, y := b.operands(t, 60)
	if b.OneIn(6) {
		return b.op("mul", b.op("add", x, number(t, choice.Of(b.Dice, 1, 1, -1))), y), true
	}
	return b.op(b.word("add add add sub"), b.op("mul", x, y), choice.Of(b.Dice, b.operand, b.operand, func(typ) value { return x })(t)), true
}

// distance writes an absolute difference, or one that stops at zero.
func (b *builder) distance(t typ) (value, bool) {
	x, y := b.operands(t, 30)
	sign := b.word("u u s")
	var d value
	switch b.Below(5) {
	case 0:
		d = b.op("sub", b.minMax(sign+"max", x, y), b.minMax(sign+"min", x, y))
	case 1:
		d = b.choose(b.icmp(sign+"gt", x, y), b.op("sub", x, y), b.op("sub", y, x))
	case 2:
		d = b.absolute(b.op("sub", x, y))
	case 3:
		return b.op("sub", b.minMax(sign+"max", x, y), y), true
	default:
		return b.choose(b.icmp(sign+"gt", x, y), b.op("sub", x, y), number(t, 0)), true
	}
	if b.OneIn(2) {
		return b.op("add", d, b.operand(t)), true
	}
	return d, true
}

func (b *builder) threeOperands(t typ) (value, bool) {
	step := func(x value) value {
		if b.OneIn(3) {
			return b.op(b.word("shl shl lshr"), x, b.amount(t))
		}
		return b.op(b.word("add add add sub or xor and"), x, b.operand(t))
	}
	return step(step(b.value(t))), true
}

// logicTree writes a function of three values that uses some of them twice.
func (b *builder) logicTree(t typ) (value, bool) {
	terms := []value{b.value(t), b.value(t), b.operand(t)}
	x := terms[0]
	for range b.Between(2, 5) {
		y := choice.Of(b.Dice, terms...)
		if b.OneIn(4) {
			x = b.not(x)
		}
		result := b.op(choice.Of(b.Dice, logicOps...), x, y)
		terms, x = append(terms, result), choice.Of(b.Dice, result, result, terms[b.Below(2)])
	}
	return b.op(choice.Of(b.Dice, logicOps...), terms[len(terms)-1], terms[len(terms)-2]), true
}

func (b *builder) rotation(t typ) (value, bool) {
	x := b.value(t)
	y := choice.Of(b.Dice, b.value, func(typ) value { return x })(t)
	if t.bits&(t.bits-1) != 0 || b.OneIn(2) {
		k := b.fieldWidth(t)
		return b.op("or", b.shiftBy("shl", x, k), b.shiftBy("lshr", y, t.bits-k)), true
	}
	amount := b.value(t)
	masked := func(amount value) value { return b.plain("and", amount, number(t, t.bits-1)) }
	return b.op("or", b.op("shl", x, masked(amount)), b.op("lshr", y, masked(b.op("sub", number(t, 0), amount)))), true
}

// halves joins two halves, or takes the upper one of a wider value.
func (b *builder) halves(t typ) (value, bool) {
	if t.bits <= 64 && b.OneIn(2) {
		wide := t.of(integer(2 * t.bits))
		amount := number(wide, t.bits)
		if b.OneIn(2) {
			amount = b.amount(wide)
		}
		return b.cast("trunc", b.op(b.word("lshr lshr ashr"), b.value(wide), amount), t), true
	}
	if t.bits%2 != 0 {
		return value{}, false
	}
	half := t.of(integer(t.bits / 2))
	high := b.shiftBy("shl", b.resize("zext", b.value(half), t), half.bits)
	return b.op(b.word("or or or add"), high, b.resize("zext", b.operand(half), t)), true
}

func (b *builder) average(t typ) (value, bool) {
	x, y := b.value(t), b.operand(t)
	if t.bits > 32 || b.OneIn(3) {
		return b.op("add", b.op("and", x, y), b.shiftBy(b.word("lshr ashr"), b.op("xor", x, y), 1)), true
	}
	wide, extension := t.of(integer(2*t.bits)), choice.Of(b.Dice, extensions...)
	sum := b.op("add", b.op("add", b.resize(extension, x, wide), b.resize(extension, y, wide)), number(wide, b.Below(2)))
	return b.cast("trunc", b.shiftBy("lshr", sum, 1), t), true
}

// signBitOp does to an integer what fneg and fabs do to a float, in each of its parts or in one.
func (b *builder) signBitOp(t typ) (value, bool) {
	return b.flipSign(b.value(t)), true
}

func (b *builder) flipSign(x value) value {
	top := choice.Of(b.Dice, x.bits, x.bits, x.bits, (x.bits+1)/2) - 1
	if b.OneIn(3) {
		return b.op("and", x, mask(x.typ, top, 0))
	}
	return b.op(b.word("xor xor or and"), x, mask(x.typ, 1, top))
}
