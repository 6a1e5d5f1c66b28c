package kernelgen

import (
	"strconv"

	"github.com/difftest/difftest/gen/internal/choice"
)

// generalProducers make values of any element type.
func generalProducers() []weighted {
	return []weighted{
		{9, (*builder).selected}, {6, (*builder).reinterpreted}, {7, (*builder).extracted}, {1, (*builder).frozen},
		{14, (*builder).inserted}, {12, (*builder).shuffled}, {2, (*builder).reduced},
		{14, (*builder).targetCall}, {10, (*builder).acrossLanes}, {8, (*builder).called}, {30, (*builder).loaded},
	}
}

func (b *builder) selected(t typ) (value, bool) {
	condition := b.value(choice.Of(b.Dice, i1, t.of(i1), t.of(i1)))
	x, y := b.operand(t), b.operand(t)
	if t.isFloat() {
		x, y = b.modified(x), b.modified(y)
	}
	return b.choose(condition, x, y), true
}

func (b *builder) frozen(t typ) (value, bool) { return b.emit(t, 0, "freeze %s", b.value(t)), true }

func (b *builder) reinterpreted(t typ) (value, bool) {
	from, ok := b.sameWidth(t)
	switch {
	case !ok || !from.isFloat() && (from.n > 0 || t.n > 0) && !b.has(vectors) && b.OneIn(2):
		return value{}, false
	case !from.isFloat():
		return b.cast("bitcast", b.value(from), t), true
	case !b.allows(loose): // The bits of a NaN that was computed are open.
		return value{}, false
	}
	return b.emit(t, loose, "bitcast %s to %s", b.value(from), t), true
}

func (b *builder) element(vector value, i int) value {
	return b.emit(vector.scalar(), 0, "extractelement %s, i32 %d", vector, i)
}

// index returns a number below n, which is mostly a constant.
func (b *builder) index(n int) value {
	t := choice.Of(b.Dice, i32, i32, i32, i64, i16, i8)
	if !b.OneIn(3) {
		return number(i32, b.Below(n))
	}
	if n&(n-1) != 0 {
		return b.plain("urem", b.exact(t), number(t, n))
	}
	if n > 2 && b.OneIn(3) { // A constant part can go into the instruction.
		return b.plain(b.word("add or"), b.plain("and", b.exact(t), number(t, n/2-1)), number(t, b.Below(n/2+1)))
	}
	return b.plain("and", b.exact(t), number(t, n-1))
}

// aLongerLength is aLength, with now and then as many elements as make a compiler index registers.
func (b *builder) aLongerLength(element typ) int {
	if element.bits <= 64 && b.OneIn(10) {
		return choice.Of(b.Dice, 8, 9, 12, 16, 16, 1024/max(element.bits, 32))
	}
	return b.aLength(element)
}

func (b *builder) extracted(t typ) (value, bool) {
	if t.n > 0 || !b.has(vectors) && (t.bits != 16 || b.OneIn(2)) {
		return value{}, false
	}
	from := t.times(b.aLongerLength(t))
	if from.width() <= 256 {
		return b.emit(t, 0, "extractelement %s, %s", b.operand(from), b.index(from.n)), true
	}
	vector := b.input(from)
	if b.OneIn(2) {
		vector = b.insert(vector, b.operand(t), b.index(from.n))
	}
	return b.emit(t, 0, "extractelement %s, %s", vector, b.index(from.n)), true
}

func (b *builder) insert(vector, element, index value) value {
	return b.emit(vector.typ, 0, "insertelement %s, %s, %s", vector, element, index)
}

func (b *builder) inserted(t typ) (value, bool) {
	switch {
	case t.n == 0:
		return value{}, false
	case t.n > 4 || b.OneIn(2):
		return b.insert(b.operand(t), b.operand(t.scalar()), b.index(t.n)), true
	}
	elements := make([]value, t.n)
	for i := range elements {
		elements[i] = b.operand(t.scalar())
	}
	vector := b.undefined(t)
	for i, element := range elements {
		pool := len(b.pool)
		vector = b.insert(vector, element, number(i32, i))
		b.pool = b.pool[:pool] // It is not whole yet.
	}
	b.pool = append(b.pool, vector)
	return vector, true
}

func (b *builder) shuffled(t typ) (value, bool) {
	if t.n == 0 {
		return value{}, false
	}
	from := t.times(choice.Of(b.Dice, t.n, t.n, t.n, (t.n+1)/2, b.aLength(t)))
	x, y, reach := b.value(from), b.undefined(from), from.n
	if b.OneIn(2) {
		y, reach = b.operand(from), 2*from.n
	}
	first, stride := b.Below(reach), choice.Of(b.Dice, 0, 1, reach-1, 2, -1, -1, -1)
	var own traits
	order := constantOf(i32.times(t.n), func(i int) string {
		switch {
		case b.has(poison) && b.allows(loose) && b.OneIn(6):
			own = loose
			return b.undefined(i32).text
		case stride < 0:
			return strconv.Itoa(b.Below(reach))
		}
		return strconv.Itoa((first + i*stride) % reach)
	})
	return b.emit(t, own, "shufflevector %s, %s, %s", x, y, order), true
}

func (b *builder) reduced(t typ) (value, bool) {
	if t.n > 0 || t.bits > 64 || !b.has(vectors) || b.Release < 12 {
		return value{}, false
	}
	x := b.value(t.times(b.aLength(t)))
	switch {
	case t.isInt():
		return b.call(t, 0, "vector.reduce."+b.word("add mul and or xor smin smax umin umax")+"."+x.suffix(), x), true
	case b.OneIn(2):
		return b.call(t, 0, "vector.reduce."+b.word("fadd fmul")+"."+x.suffix(), b.operand(t), x), true
	case b.Release >= 18 && b.OneIn(2):
		return b.call(t, 0, "vector.reduce."+b.word("fminimum fmaximum")+"."+x.suffix(), x), true
	}
	return b.call(t, 0, "vector.reduce."+b.word("fmin fmax")+"."+x.suffix(), x), true
}
