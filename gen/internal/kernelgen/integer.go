package kernelgen

import (
	"slices"

	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/gen/internal/edge"
)

var (
	arithmeticOps = []string{"add", "sub", "mul"}
	logicOps      = []string{"and", "or", "xor"}
	shiftOps      = []string{"shl", "lshr", "ashr"}
	extensions    = []string{"zext", "sext"}
	extremeOps    = []string{"smin", "smax", "umin", "umax"}
	intPredicates = []string{"eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"}
)

func intProducers() []weighted {
	return []weighted{
		{14, (*builder).arithmetic}, {12, (*builder).logic}, {12, (*builder).anyShift}, {3, (*builder).division},
		{10, (*builder).resized}, {5, (*builder).extreme}, {3, (*builder).saturating}, {3, (*builder).overflowed},
		{4, (*builder).bitCount}, {3, (*builder).funnel}, {4, (*builder).fromFloat}, {3, (*builder).fromBool},
		{1, (*builder).threeWay}, {1, (*builder).exponentOf}, {4, (*builder).knownBits},
	}
}

func boolProducers() []weighted {
	return []weighted{
		{20, (*builder).intCompare}, {14, (*builder).floatCompare}, {12, (*builder).logic}, {3, (*builder).arithmetic},
		{3, (*builder).resized}, {3, (*builder).overflowed}, {4, (*builder).classTest}, {4, (*builder).bitTest},
		{5, (*builder).twoTests}, {1, (*builder).extreme},
	}
}

// poisonFlag returns one of the flags and a space, now and then, with the trait that it gives.
func (b *builder) poisonFlag(since int, flags ...string) (string, traits) {
	if !b.has(poison) || !b.allows(loose) || b.Release < since || !b.OneIn(3) {
		return "", 0
	}
	return choice.Of(b.Dice, flags...) + " ", loose
}

// op writes a binary operation that is defined on all operands, or a shift by an amount that is in range.
func (b *builder) op(name string, x, y value) value {
	var flag string
	var own traits
	switch name = b.near(name, arithmeticOps, logicOps, shiftOps); name {
	case "add", "sub", "mul", "shl":
		flag, own = b.poisonFlag(0, "nuw", "nsw", "nuw nsw")
	case "lshr", "ashr":
		flag, own = b.poisonFlag(0, "exact")
	case "or":
		flag, own = b.poisonFlag(18, "disjoint")
	}
	if commutes := name != "sub" && !slices.Contains(shiftOps, name); commutes && !y.isConstant() && b.OneIn(3) {
		x, y = y, x
	}
	return b.emit(x.typ, own|y.traits, "%s %s%s, %s", name, flag, x, y.text)
}

// plain writes a binary operation just as it is named, for what keeps the program defined.
func (b *builder) plain(name string, x, y value) value {
	return b.emit(x.typ, y.traits, "%s %s, %s", name, x, y.text)
}

func (b *builder) not(x value) value { return b.op("xor", x, number(x.typ, -1)) }

func (b *builder) shiftBy(name string, x value, amount int) value {
	if amount <= 0 {
		return x
	}
	return b.op(name, x, number(x.typ, min(amount, x.bits-1)))
}

func (b *builder) cast(name string, x value, to typ) value {
	var flag string
	var own traits
	switch name {
	case "trunc":
		flag, own = b.poisonFlag(19, "nuw", "nsw")
	case "zext", "uitofp":
		flag, own = b.poisonFlag(19, "nneg")
	}
	return b.emit(to, own, "%s %s%s to %s", name, flag, x, to)
}

// resize makes an integer as wide as another, by the named extension if it needs one.
func (b *builder) resize(extension string, x value, to typ) value {
	switch {
	case x.bits < to.bits:
		return b.cast(b.near(extension, extensions), x, to)
	case x.bits > to.bits:
		return b.cast("trunc", x, to)
	}
	return x
}

func (b *builder) icmp(predicate string, x, y value) value {
	flag, own := b.poisonFlag(20, "samesign")
	return b.emit(x.of(i1), own|y.traits, "icmp %s%s %s, %s", flag, b.near(predicate, intPredicates), x, y.text)
}

func (b *builder) choose(condition, x, y value) value {
	flags, own := "", traits(0)
	if x.isFloat() {
		flags, own = b.fastMath()
	}
	return b.emit(x.typ, own, "select %s%s, %s, %s", flags, condition, x, y)
}

// minMax writes one of extremeOps, as an intrinsic or as a select.
func (b *builder) minMax(name string, x, y value) value {
	if name = b.near(name, extremeOps); b.Release >= 12 && !b.OneIn(3) {
		return b.call(x.typ, 0, name+"."+x.suffix(), x, y)
	}
	predicate := name[:1] + map[string]string{"min": "l", "max": "g"}[name[1:]] + b.word("t t e")
	return b.choose(b.icmp(predicate, x, y), x, y)
}

// narrow returns a value that is known to fit so many bits, in one of the ways that a compiler can know it.
func (b *builder) narrow(t typ, bits int, signed bool) value {
	if bits >= t.bits {
		return b.value(t)
	}
	extension, shift := "zext", "lshr"
	if signed {
		extension, shift = "sext", "ashr"
	}
	switch way := b.Weighted(4, 2, 4); {
	case way == 0 && (bits%8 == 0 && bits != 24 || b.has(oddWidths)):
		return b.cast(extension, b.value(t.of(integer(bits))), t)
	case way == 1:
		return b.shiftBy(shift, b.value(t), t.bits-bits)
	case signed:
		return b.shiftBy(shift, b.shiftBy("shl", b.value(t), t.bits-bits), t.bits-bits)
	}
	return b.op("and", b.value(t), mask(t, bits, 0))
}

// signExtended is a narrow value with no near miss in it.
func (b *builder) signExtended(t typ, bits int) value {
	if bits == 8 || bits == 16 || bits == 32 {
		return b.emit(t, 0, "sext %s to %s", b.value(t.of(integer(bits))), t)
	}
	return b.plain("ashr", b.value(t), number(t, t.bits-bits))
}

// operands returns two values, which are often both narrow.
func (b *builder) operands(t typ, narrowShare int) (x, y value) {
	if t.bits < 8 || !b.Percent(narrowShare) {
		return b.value(t), b.operand(t)
	}
	bits, signed := b.fieldWidth(t), b.OneIn(2)
	x = b.narrow(t, bits, signed)
	switch b.Weighted(6, 2, 2) {
	case 0:
		return x, b.narrow(t, bits, signed)
	case 1:
		return x, b.narrow(t, b.fieldWidth(t), b.OneIn(2))
	}
	return x, b.constant(t)
}

func (b *builder) knownBits(t typ) (value, bool) {
	return b.narrow(t, b.fieldWidth(t), b.OneIn(2)), true
}

func (b *builder) arithmetic(t typ) (value, bool) {
	x, y := b.operands(t, 25)
	if y.isConstant() && b.OneIn(4) {
		return b.op("sub", choice.Of(b.Dice, y, number(t, 0)), x), true
	}
	return b.op(b.word("add add sub mul"), x, y), true
}

func (b *builder) logic(t typ) (value, bool) {
	x, y := b.value(t), b.operand(t)
	switch {
	case b.OneIn(8):
		return b.not(x), true
	case y.isConstant() && t.bits >= 16 && b.OneIn(3):
		y = b.byteMask(t)
	case !y.isConstant() && b.OneIn(5):
		y = b.not(y)
	}
	return b.op(choice.Of(b.Dice, logicOps...), x, y), true
}

// amount returns a number below the type's width.
func (b *builder) amount(t typ) value {
	switch {
	case t.isBool():
		return number(t, 0)
	case !b.OneIn(3):
		return b.drawn(t, func() string { return elementText(t, uint64(b.bitPosition(t))) })
	case b.has(poison) && b.allows(loose) && b.OneIn(2):
		return b.value(t).with(loose)
	case t.bits&(t.bits-1) != 0:
		return b.plain("urem", b.value(t), number(t, t.bits))
	}
	amount := b.plain("and", b.value(t), number(t, choice.Of(b.Dice, t.bits-1, t.bits-1, t.bits/2-1, (t.bits-1)&^7, b.Below(t.bits))))
	if b.OneIn(4) {
		return b.plain(b.word("or xor"), amount, number(t, choice.Of(b.Dice, t.bits/2, t.bits-1, b.Below(t.bits))))
	}
	return amount
}

func (b *builder) anyShift(t typ) (value, bool) {
	amount := b.amount(t)
	if !amount.isConstant() && b.OneIn(4) {
		return b.op(choice.Of(b.Dice, shiftOps...), b.constant(t), amount), true
	}
	x := b.maybeNarrow(t)
	return b.op(choice.Of(b.Dice, shiftOps...), x, amount), true
}

// division guards its divisor against zero, and a signed one against -1.
func (b *builder) division(t typ) (value, bool) {
	if t.bits < 3 || t.width() > 128 || t.bits > 32 && t.n > 0 && !b.OneIn(4) || t.bits > 64 && (b.Release < 19 || !b.OneIn(4)) {
		return value{}, false
	}
	name := b.word("udiv sdiv urem srem")
	var x value
	y := b.without(loose, func() (y value) {
		x, y = b.operands(t, 60)
		// A narrow dividend cannot overflow, whatever the divisor.
		narrow := name[0] == 's' && t.bits >= 8 && b.OneIn(2)
		if narrow {
			bits := choice.Of(b.Dice, t.bits/2, b.fieldWidth(t))
			x, y = b.signExtended(t, bits), b.signExtended(t, bits)
		}
		switch {
		case y.isConstant():
			return b.drawn(t, func() string {
				width := min(t.bits, 64)
				if k := choice.Of(b.Dice, edge.Int(b.Dice, width), uint64(b.Between(2, 300))&edge.Mask(width)); k != 0 && k != edge.Mask(width) {
					return elementText(t, k)
				}
				return "3"
			})
		case b.OneIn(8):
			return b.plain("shl", number(t, 1), b.amount(t))
		case b.OneIn(2):
			y = b.plain("or", y, number(t, 1))
		default:
			y = b.replacing(y, 0, 1)
		}
		if name[0] == 's' && !narrow {
			return b.replacing(y, -1, 2)
		}
		return y
	})
	return b.plain(name, x, y), true
}

// replacing returns x, with another number in the place of one.
func (b *builder) replacing(x value, old, with int) value {
	found := b.emit(x.of(i1), 0, "icmp eq %s, %s", x, number(x.typ, old).text)
	return b.emit(x.typ, 0, "select %s, %s, %s", found, number(x.typ, with), x)
}

func (b *builder) resized(t typ) (value, bool) {
	from := t.of(b.anInt())
	if from == t {
		return value{}, false
	}
	return b.resize(choice.Of(b.Dice, extensions...), b.value(from), t), true
}

func (b *builder) fromBool(t typ) (value, bool) {
	x := b.cast(choice.Of(b.Dice, extensions...), b.value(t.of(i1)), t)
	if b.OneIn(2) { // a carry
		return b.op(b.word("add add sub sub and or"), b.value(t), x), true
	}
	return x, true
}

func (b *builder) extreme(t typ) (value, bool) {
	if b.OneIn(5) && !t.isBool() {
		return b.absolute(b.maybeNarrow(t)), true
	}
	x, y := b.operands(t, 20)
	return b.minMax(choice.Of(b.Dice, extremeOps...), x, y), true
}

func (b *builder) absolute(x value) value {
	if b.Release >= 12 && !b.OneIn(3) {
		edgeIsPoison, own := b.poisonSwitch()
		return b.call(x.typ, own, "abs."+x.suffix(), x, edgeIsPoison)
	}
	return b.minMax("smax", x, b.op("sub", number(x.typ, 0), x))
}

// poisonSwitch returns the operand by which an intrinsic gives poison on its edge case.
func (b *builder) poisonSwitch() (value, traits) {
	if b.allows(loose) && b.OneIn(3) {
		return number(i1, 1), loose
	}
	return number(i1, 0), 0
}

func (b *builder) saturating(t typ) (value, bool) {
	if b.OneIn(5) && t.bits <= 64 && b.Release >= 12 {
		return b.call(t, 0, b.word("sshl ushl")+".sat."+t.suffix(), b.value(t), b.without(loose, func() value { return b.amount(t) })), true
	}
	x, y := b.operands(t, 15)
	return b.call(t, 0, b.word("sadd uadd ssub usub")+".sat."+t.suffix(), x, y), true
}

func (b *builder) overflowed(t typ) (value, bool) {
	of := t
	if t.isBool() {
		of = t.of(b.anInt())
	}
	x, y := b.operands(of, 20)
	field := b.pair(of, t.of(i1), 0, b.word("uadd uadd usub usub sadd ssub umul smul")+".with.overflow."+of.suffix(), x, y)
	flag := field(1)
	switch {
	case t.isBool():
		return flag, true
	case b.OneIn(2):
		return b.choose(flag, b.operand(t), field(0)), true
	}
	return b.op(b.word("add sub"), field(0), b.cast("zext", flag, t)), true
}

func (b *builder) bitCount(t typ) (value, bool) {
	x := b.maybeNarrow(t)
	name := b.word("ctlz cttz ctlz cttz ctpop bitreverse bswap")
	switch {
	case name == "bswap" && t.bits%16 != 0:
		name = "bitreverse"
	case name != "ctlz" && name != "cttz":
	case b.allows(loose) && b.OneIn(2): // with an answer of its own for zero
		count := b.call(t, loose, name+"."+t.suffix(), x, number(i1, b.Below(2)))
		other := choice.Of(b.Dice, number(t, -1), number(t, -1), number(t, t.bits), b.constant(t))
		if b.OneIn(2) {
			return b.choose(b.icmp("eq", x, number(t, 0)), other, count), true
		}
		return b.choose(b.icmp("ne", x, number(t, 0)), count, other), true
	default:
		edgeIsPoison, own := b.poisonSwitch()
		return b.call(t, own, name+"."+t.suffix(), x, edgeIsPoison), true
	}
	return b.call(t, 0, name+"."+t.suffix(), x), true
}

func (b *builder) funnel(t typ) (value, bool) {
	x := b.value(t)
	y, amount := x, b.aimed(t, edge.Position, t.bits)
	if !b.OneIn(3) {
		y = b.operand(t)
	}
	if b.OneIn(2) {
		amount = b.value(t)
	}
	return b.call(t, 0, b.word("fshl fshr")+"."+t.suffix(), x, y, amount), true
}

func (b *builder) threeWay(t typ) (value, bool) {
	if b.Release < 19 {
		return value{}, false
	}
	x, y := b.operands(t.of(b.anInt()), 10)
	return b.call(t, 0, b.word("scmp ucmp")+"."+t.suffix()+"."+x.suffix(), x, y), true
}

func (b *builder) intCompare(t typ) (value, bool) {
	x, y := b.operands(t.of(b.anInt()), 20)
	if y.isConstant() {
		y = b.aimed(x.typ, edge.Comparand, x.bits)
	}
	// A result is often tested against one of its own operands, as for a carry.
	if other, ok := b.earlier(x.typ); ok && b.OneIn(5) {
		y = other
	}
	return b.icmp(choice.Of(b.Dice, intPredicates...), x, y), true
}

func (b *builder) bitTest(t typ) (value, bool) {
	of := t.of(b.anInt())
	x, bit := b.value(of), mask(of, choice.Of(b.Dice, 1, 1, 1, b.fieldWidth(of)), b.bitPosition(of))
	switch b.Below(4) {
	case 0:
		bit = b.op("shl", number(of, 1), b.amount(of))
	case 1:
		x, bit = b.op("lshr", x, b.amount(of)), number(of, 1)
	}
	return b.icmp(b.word("eq ne"), b.op("and", x, bit), choice.Of(b.Dice, number(of, 0), number(of, 0), bit)), true
}

// twoTests joins two tests that have an operand in common.
func (b *builder) twoTests(t typ) (value, bool) {
	x := b.value(t.of(b.anElement()))
	predicate := ""
	test := func() value {
		if x.isInt() {
			predicate = b.again(predicate, intPredicates)
			return b.icmp(predicate, x, b.operand(x.typ))
		}
		return b.testOf(x)
	}
	return b.op(b.word("and and or or xor"), test(), test()), true
}

// again draws a name, which is often the last one.
func (b *builder) again(last string, names []string) string {
	if last != "" && b.OneIn(2) {
		return last
	}
	return choice.Of(b.Dice, names...)
}

func (b *builder) maybeNarrow(t typ) value {
	if t.bits >= 8 && b.OneIn(5) {
		return b.narrow(t, b.fieldWidth(t), b.OneIn(2))
	}
	return b.value(t)
}
