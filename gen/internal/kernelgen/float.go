package kernelgen

import (
	"math"
	"strings"

	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/gen/internal/edge"
)

var (
	floatOps        = []string{"fadd", "fsub", "fmul"}
	floatExtremes   = []string{"minnum", "maxnum", "minimum", "maximum", "minimumnum", "maximumnum"}
	floatPredicates = strings.Fields("oeq one olt ole ogt oge ord ueq une ult ule ugt uge uno")
)

func floatProducers() []weighted {
	return []weighted{
		{18, (*builder).floatArithmetic}, {3, (*builder).floatDivision}, {6, (*builder).fused}, {8, (*builder).signChange},
		{5, (*builder).rounded}, {7, (*builder).floatExtreme}, {9, (*builder).converted}, {6, (*builder).fromInt},
		{3, (*builder).scaled}, {3, (*builder).canonical}, {2, (*builder).squareRoot}, {1, (*builder).elementary},
		{4, (*builder).floatClamp}, {3, (*builder).floatMedian}, {4, (*builder).comparedChoice}, {5, (*builder).mixedPrecision},
		{1, (*builder).fraction}, {2, (*builder).floatDot}, {4, (*builder).productSum}, {2, (*builder).outputScale},
		{2, (*builder).roundTrip}, {3, (*builder).punned},
	}
}

// fastMath returns flags and a space, or nothing, with the trait that they give.
func (b *builder) fastMath() (string, traits) {
	if b.mathFlags == "" || !b.allows(loose) || b.OneIn(4) {
		return "", 0
	}
	return b.mathFlags + " ", loose
}

func (b *builder) floatOp(name string, x, y value) value {
	flags, own := b.fastMath()
	return b.emit(x.typ, own|y.traits, "%s %s%s, %s", b.near(name, floatOps), flags, x, y.text)
}

// floatCall calls an intrinsic that is overloaded on the type of its first operand, and returns that type.
func (b *builder) floatCall(name string, own traits, args ...value) value {
	flags, more := b.fastMath()
	return b.flaggedCall(args[0].typ, own|more, flags, name+"."+args[0].suffix(), args...)
}

func (b *builder) fneg(x value) value {
	flags, own := b.fastMath()
	return b.emit(x.typ, own, "fneg %s%s", flags, x)
}

func (b *builder) fcmp(predicate string, x, y value) value {
	flags, own := b.fastMath()
	return b.emit(x.of(i1), own|y.traits, "fcmp %s%s %s, %s", flags, b.near(predicate, floatPredicates), x, y.text)
}

// convert extends or truncates a float. half and bfloat meet in a float.
func (b *builder) convert(x value, to typ) value {
	switch {
	case x.typ == to:
		return x
	case x.bits == to.bits:
		return b.convert(b.convert(x, x.of(f32)), to)
	case x.bits < to.bits:
		return b.cast("fpext", x, to)
	}
	return b.cast("fptrunc", x, to)
}

// source returns a value, often under what instructions have as modifiers.
func (b *builder) source(t typ) value { return b.modified(b.value(t)) }

func (b *builder) sourceOrConstant(t typ) value { return b.modified(b.operand(t)) }

func (b *builder) modified(x value) value {
	if !b.has(modifiers) || x.isConstant() {
		return x
	}
	if b.OneIn(5) {
		x = b.floatCall("fabs", 0, x)
	}
	if b.OneIn(4) {
		x = b.negated(x)
	}
	return x
}

// negated is mostly fneg, and else what programs write for it, which may differ on zero and NaN.
func (b *builder) negated(x value) value {
	switch b.Weighted(12, 2, 1) {
	case 1:
		return b.floatOp("fsub", float(x.typ, choice.Of(b.Dice, 0, math.Copysign(0, -1))), x)
	case 2:
		return b.floatOp("fmul", x, float(x.typ, -1))
	}
	return b.fneg(x)
}

// partner returns a second operand, which now and then is the first with another sign.
func (b *builder) partner(x value) value {
	switch b.Weighted(12, 2, 1) {
	case 1:
		return b.negated(x)
	case 2:
		return b.floatCall("fabs", 0, x)
	}
	return b.sourceOrConstant(x.typ)
}

// withOutputModifier may put a float under what instructions can do to their results.
func (b *builder) withOutputModifier(x value) value {
	if !x.isFloat() || !b.has(outputModifiers) {
		return x
	}
	switch b.Weighted(5, 2, 1) {
	case 1:
		return b.floatMinMax("minnum", b.floatMinMax("maxnum", x, float(x.typ, 0)), float(x.typ, 1))
	case 2:
		return b.floatOp("fmul", x, float(x.typ, choice.Of(b.Dice, 0.5, 2, 4)))
	}
	return x
}

// punned makes a float of some of the bits of another.
func (b *builder) punned(t typ) (value, bool) {
	if !b.allows(loose) {
		return value{}, false
	}
	x, _ := b.floatArithmetic(t.of(b.commonFloat()))
	bits := b.emit(x.asInt(), loose, "bitcast %s to %s", x, x.asInt())
	if x.bits == t.bits || b.OneIn(3) {
		bits = b.shiftBy(b.word("shl lshr"), bits, choice.Of(b.Dice, x.bits/2, x.bits/2, 8))
	}
	return b.cast("bitcast", b.resize("zext", bits, t.asInt()), t), true
}

func (b *builder) floatArithmetic(t typ) (value, bool) {
	x := b.source(t)
	y := b.partner(x)
	if b.OneIn(3) {
		x, y = y, x
	}
	return b.floatOp(b.word("fadd fadd fsub fmul fmul"), x, y), true
}

func (b *builder) floatDivision(t typ) (value, bool) {
	switch {
	case t.lanes() > 3:
		return value{}, false
	case t.n == 0 && b.Release >= 22 && b.OneIn(16): // Older releases do not try to be exact.
		return b.floatOp("frem", b.source(t), b.sourceOrConstant(t)), true
	}
	x, y := float(t, choice.Of(b.Dice, 1.0, -1)), b.source(t)
	switch b.Below(5) {
	case 0:
	case 1:
		y = b.floatCall("sqrt", 0, y)
	default:
		if x = b.sourceOrConstant(t); b.OneIn(2) {
			x, y = y, x
		}
	}
	return b.withErrorBound(b.floatOp("fdiv", x, y)), true
}

// withErrorBound may put !fpmath on the last instruction, whose result is x.
func (b *builder) withErrorBound(x value) value {
	if x.scalar() != f32 || !b.has(inexact) || !b.allows(loose) {
		return x
	}
	b.lines[len(b.lines)-1] += ", !fpmath !{float " + b.word("2.5 2.5 1.0 3.0") + "}"
	b.pool[len(b.pool)-1].traits |= loose
	return x.with(loose)
}

func (b *builder) squareRoot(t typ) (value, bool) {
	if t.lanes() > 3 {
		return value{}, false
	}
	return b.withErrorBound(b.floatCall("sqrt", 0, b.source(t))), true
}

func (b *builder) elementary(t typ) (value, bool) {
	if t.bits == 64 || t.lanes() > 2 || !b.allows(loose) {
		return value{}, false
	}
	return b.floatCall(b.word("exp exp2 log log2 log10 sin cos"), loose, b.source(t)), true
}

func (b *builder) multiplyAndAdd(x, y, z value) value {
	switch {
	case b.allows(loose) && b.OneIn(4):
		return b.floatCall("fmuladd", loose, x, y, z)
	case b.OneIn(3):
		return b.floatOp("fadd", b.floatOp("fmul", x, y), z)
	}
	return b.floatCall("fma", 0, x, y, z)
}

func (b *builder) fused(t typ) (value, bool) {
	return b.multiplyAndAdd(b.source(t), b.sourceOrConstant(t), b.sourceOrConstant(t)), true
}

// productSum writes the sums that may be contracted.
func (b *builder) productSum(t typ) (value, bool) {
	x := b.source(t)
	var product value
	if b.OneIn(4) {
		product = b.floatOp("fadd", x, x)
	} else {
		product = b.floatOp("fmul", x, b.sourceOrConstant(t))
	}
	product, z := b.modified(product), b.sourceOrConstant(t)
	if b.OneIn(2) {
		product, z = z, product
	}
	return b.floatOp(b.word("fadd fsub"), product, z), true
}

func (b *builder) signChange(t typ) (value, bool) {
	switch b.Weighted(4, 3, 3, 1) {
	case 0:
		return b.fneg(b.value(t)), true
	case 1:
		return b.floatCall("fabs", 0, b.value(t)), true
	case 2:
		if !b.allows(loose) { // The sign of a NaN is anyone's guess.
			return value{}, false
		}
		sign := b.convert(b.source(choice.Of(b.Dice, t, t, t.of(b.aFloat()))), t)
		return b.floatCall("copysign", loose, b.sourceOrConstant(t), sign), true
	}
	return b.cast("bitcast", b.flipSign(b.value(t.asInt())), t), true
}

func (b *builder) rounded(t typ) (value, bool) {
	return b.floatCall(b.word("floor ceil trunc rint nearbyint round roundeven"), 0, b.source(t)), true
}

func (b *builder) canonical(t typ) (value, bool) {
	return b.floatCall("canonicalize", 0, b.source(t)), true
}

// extremePair draws the names of a minimum and of the maximum that goes with it.
func (b *builder) extremePair() (least, greatest string) {
	kinds := 1
	if b.Release >= 20 {
		kinds = 3
	} else if b.Release >= 18 {
		kinds = 2
	}
	i := 2 * (b.Below(kinds+1) % kinds)
	return floatExtremes[i], floatExtremes[i+1]
}

func (b *builder) floatMinMax(name string, x, y value) value {
	if b.Release >= 20 {
		name = b.near(name, floatExtremes)
	}
	if !y.isConstant() && b.OneIn(3) {
		x, y = y, x
	}
	return b.floatCall(name, 0, x, y)
}

func (b *builder) floatExtreme(t typ) (value, bool) {
	least, greatest := b.extremePair()
	x := b.source(t)
	if b.OneIn(3) { // Only a computed value is known to be quiet.
		x, _ = b.floatArithmetic(t)
	}
	return b.floatMinMax(choice.Of(b.Dice, least, greatest), x, b.partner(x)), true
}

func (b *builder) floatClamp(t typ) (value, bool) { return b.clamped(b.source(t)), true }

func (b *builder) clamped(x value) value {
	least, greatest := b.extremePair()
	low, high := float(x.typ, 0), float(x.typ, 1)
	switch b.Below(5) {
	case 0:
		low, high = b.constant(x.typ), b.constant(x.typ)
	case 1:
		low, high = float(x.typ, choice.Of(b.Dice, -1, -4, math.Copysign(0, -1), 0, 0.5, 2)), float(x.typ, choice.Of(b.Dice, 1.0, 2, 4, 255))
	}
	if b.OneIn(3) {
		return b.floatMinMax(greatest, b.floatMinMax(least, x, high), low)
	}
	return b.floatMinMax(least, b.floatMinMax(greatest, x, low), high)
}

func (b *builder) floatMedian(t typ) (value, bool) {
	least, greatest := b.extremePair()
	return b.median(t, least, greatest, b.floatMinMax), true
}

// comparedChoice selects between the operands of a comparison, or what is near them.
func (b *builder) comparedChoice(t typ) (value, bool) {
	x, y := b.source(t), b.sourceOrConstant(t)
	if b.OneIn(4) {
		y = float(t, 0)
	}
	condition := b.fcmp(choice.Of(b.Dice, floatPredicates...), x, y)
	switch b.Below(6) {
	case 0:
		y = b.fneg(x)
	case 1:
		x, y = b.fneg(x), b.fneg(y)
	case 2:
		y = b.constant(t)
	}
	if b.OneIn(2) {
		x, y = y, x
	}
	return b.choose(condition, x, y), true
}

func (b *builder) converted(t typ) (value, bool) {
	from := t.of(b.commonFloat())
	switch {
	case from == t:
		return value{}, false
	case from == f32 && t == f16 && b.Release >= 20 && b.OneIn(8):
		b.declare("half", "fptrunc.round.f16.f32", "float", "metadata")
		return b.emit(t, 0, `call half @llvm.fptrunc.round.f16.f32(%s, metadata !"round.%s")`, b.source(from), b.word("upward downward towardzero tonearest")), true
	}
	return b.convert(b.source(from), t), true
}

// mixedPrecision computes in a wider type, on operands of which some are extended.
func (b *builder) mixedPrecision(t typ) (value, bool) {
	wide, narrow := t.of(choice.Of(b.Dice, f32, f32, f32, f64)), t
	if t.bits >= wide.bits {
		wide, narrow = t, t.of(choice.Of(b.Dice, f16, f16, b.commonFloat()))
	}
	extended := func() value {
		switch {
		case b.OneIn(3):
			return b.sourceOrConstant(wide)
		case t.n == 0 && b.OneIn(3):
			return b.modified(b.convert(b.modified(b.element(b.source(narrow.times(2)), b.Below(2))), wide))
		}
		return b.modified(b.convert(b.source(narrow), wide))
	}
	var x value
	if b.OneIn(2) {
		x = b.multiplyAndAdd(extended(), extended(), extended())
	} else {
		x = b.floatOp(b.word("fadd fsub fmul fmul"), extended(), extended())
	}
	if b.OneIn(6) {
		x = b.clamped(x)
	}
	return b.convert(x, t), true
}

func (b *builder) floatDot(t typ) (value, bool) {
	if t.n > 0 {
		return value{}, false
	}
	pair := choice.Of(b.Dice, f16, f16, t, b.commonFloat()).times(2)
	x, y, total := b.source(pair), b.source(pair), b.sourceOrConstant(t)
	for _, i := range b.permutation(2) {
		k := choice.Of(b.Dice, i, i, i, 1-i)
		total = b.multiplyAndAdd(b.convert(b.element(x, i), t), b.convert(b.element(y, k), t), total)
	}
	return total, true
}

func (b *builder) outputScale(t typ) (value, bool) {
	factor := func() value { return float(t, choice.Of(b.Dice, 0.5, 2, 4, 1, -1, -2, 64, -0.25)) }
	x := b.value(t)
	if b.OneIn(2) {
		return b.floatOp("fmul", x, b.choose(b.value(t.of(i1)), factor(), factor())), true
	}
	return b.floatOp("fmul", x, factor()), true
}

// fraction writes x - floor(x), with the care that libraries take of its edges, or without.
func (b *builder) fraction(t typ) (value, bool) {
	x := b.source(t)
	part := b.floatOp("fsub", x, b.floatCall("floor", 0, x))
	if t.scalar() != bf16 && !b.OneIn(4) {
		least, _ := b.extremePair()
		part = b.floatMinMax(least, part, splatText(t, elementText(t, edge.Power(0, t.bits)-1)))
	}
	if b.OneIn(2) {
		part = b.choose(b.fcmp("uno", x, float(t, 0)), x, part)
	}
	if b.OneIn(3) {
		part = b.choose(b.fcmp("oeq", b.floatCall("fabs", 0, x), float(t, math.Inf(1))), float(t, 0), part)
	}
	return part, true
}

func (b *builder) scaled(t typ) (value, bool) {
	switch {
	case b.Release < 17 || t.scalar() == bf16 && b.Release < 20:
		return value{}, false
	case b.OneIn(4):
		return b.pair(t, t.of(i32), 0, "frexp."+t.suffix()+"."+t.of(i32).suffix(), b.source(t))(0), true
	}
	exponentType := i32
	if t.bits == 16 && b.OneIn(3) || b.OneIn(40) { // Only the instructions on halves take a short one.
		exponentType = i16
	}
	exponent := b.aimed(t.of(exponentType), edge.Exponent, t.bits)
	if !b.OneIn(3) {
		exponent = b.maybeNarrow(exponent.typ)
	}
	return b.call(t, 0, "ldexp."+t.suffix()+"."+exponent.suffix(), b.source(t), exponent), true
}

func (b *builder) exponentOf(t typ) (value, bool) {
	if b.Release < 17 || t.bits != 32 && t.bits != 16 || !b.allows(loose) {
		return value{}, false
	}
	of := t.of(choice.Of(b.Dice, f16, f32, f64))
	return b.pair(of, t, loose, "frexp."+of.suffix()+"."+t.suffix(), b.source(of))(1), true
}

func (b *builder) fromInt(t typ) (value, bool) {
	from := t.of(choice.Of(b.Dice, b.anInt(), b.anInt(), b.commonInt(), i1))
	switch {
	case from.bits > 64 && (t.n > 0 || b.Release < 19):
		return value{}, false
	case from.bits >= 16 && b.OneIn(4):
		source, pieces := b.packed(from, 8)
		return b.cast(b.word("uitofp sitofp"), b.field(source, b.Below(pieces), 8, b.OneIn(4), from), t), true
	}
	return b.cast(b.word("uitofp sitofp"), b.maybeNarrow(from), t), true
}

func (b *builder) fromFloat(t typ) (value, bool) {
	from := t.of(b.aFloat())
	name := b.word("fptosi fptoui")
	switch {
	case t.bits > 64 && (t.n > 0 || b.Release < 19 || !b.allows(loose)):
		return value{}, false
	case t.bits <= 64 && b.Release >= 13 && (!b.allows(loose) || b.OneIn(3)):
		return b.call(t, 0, name+".sat."+t.suffix()+"."+from.suffix(), b.source(from)), true
	case !b.allows(loose):
		return value{}, false
	case t.n == 0 && (t == i32 || t == i64) && b.Release >= 20 && from != bf16 && b.OneIn(8):
		return b.call(t, loose, b.word("lround lrint")+"."+t.suffix()+"."+from.suffix(), b.source(from)), true
	}
	x := b.source(from)
	if b.OneIn(8) {
		x = b.floatOp("fadd", x, float(from, 0.5))
	}
	if b.OneIn(4) {
		x = b.floatCall(b.word("floor floor trunc rint"), 0, x)
	}
	return b.emit(t, loose, "%s %s to %s", name, x, t), true
}

// roundTrip goes to another type and back.
func (b *builder) roundTrip(t typ) (value, bool) {
	if !b.allows(loose) || b.OneIn(2) {
		return b.convert(b.convert(b.source(t), t.of(b.commonFloat())), t), true
	}
	via := t.of(b.commonInt())
	return b.cast(b.word("sitofp uitofp"), b.emit(via, loose, "%s %s to %s", b.word("fptosi fptoui"), b.source(t), via), t), true
}

func (b *builder) floatCompare(t typ) (value, bool) {
	of := t.of(b.aFloat())
	return b.fcmp(choice.Of(b.Dice, floatPredicates...), b.source(of), b.sourceOrConstant(of)), true
}

func (b *builder) classTest(t typ) (value, bool) { return b.testOf(b.value(t.of(b.aFloat()))), true }

// testOf asks about the class of a float, in one of the ways that programs do.
func (b *builder) testOf(x value) value {
	predicate := choice.Of(b.Dice, floatPredicates...)
	switch b.Below(5) {
	case 0:
		return b.fcmp(b.word("ord uno"), x, choice.Of(b.Dice, x, float(x.typ, 0)))
	case 1:
		return b.fcmp(predicate, b.floatCall("fabs", 0, x), float(x.typ, math.Inf(1)))
	case 2:
		return b.fcmp(predicate, b.modified(x), b.operand(x.typ))
	}
	if b.Release < 16 {
		return b.fcmp(predicate, x, float(x.typ, 0))
	}
	return b.call(x.of(i1), 0, "is.fpclass."+x.suffix(), b.modified(x), number(i32, int(edge.Classes(b.Dice))))
}
