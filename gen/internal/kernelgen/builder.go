package kernelgen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/internal/prog"
)

// value is an operand.
type value struct {
	typ
	text string
	traits
}

// traits pass from operands to results.
type traits uint8

const (
	// divergent: lanes may differ.
	divergent traits = 1 << iota
	// loose: it may be poison, or have more than one right answer, so it must not steer the program.
	loose
)

func (v value) String() string   { return v.typ.String() + " " + v.text }
func (v value) isConstant() bool { return v.text[0] != '%' }

func (v value) with(t traits) value {
	v.traits |= t
	return v
}

// builder writes one function. It works from results to operands, so that all that it writes is used.
type builder struct {
	*unit
	name string
	// A function that is neither a kernel nor a callee is a case of its own.
	kernel, callee bool
	params         []param
	// result is the type that it returns, once it has returned.
	result string
	// maxParams is the number of parameters past which inputs are used again.
	maxParams, scalarDwords int
	// entry holds what must come first, and lines the present block.
	entry, lines []string
	names        int
	prefix       string // of names
	// borrowed is set in a function of the user's: the value that new inputs are made of.
	borrowed value

	// pool holds the values that dominate the present block.
	pool []value
	// kept holds the results of statements, which wait for a use.
	kept []value
	// banned holds the traits that the value under construction must not have.
	banned traits
	// depth is how many more levels of operands may be computed.
	depth int
	// converged is set where it is certain which lanes run together.
	converged, inFlow bool
	// round is the counter of the innermost loop, if there is one.
	round value

	places
}

// param is a parameter, which is a pointer if its value has no type.
type param struct {
	value
	declaration string
}

func (b *builder) newName() string {
	b.names++
	return b.prefix + strconv.Itoa(b.names)
}

func (b *builder) line(format string, args ...any) {
	b.lines = append(b.lines, "  "+fmt.Sprintf(format, args...))
}

// named writes an instruction whose result is no value of ours, such as a pointer, and returns its name.
func (b *builder) named(format string, args ...any) string {
	name := b.newName()
	b.lines = append(b.lines, "  "+name+" = "+fmt.Sprintf(format, args...))
	return name
}

// emit writes an instruction, whose result gets the traits of the values among args.
func (b *builder) emit(t typ, own traits, format string, args ...any) value {
	v := value{t, b.named(format, args...), own}
	for _, arg := range args {
		if operand, ok := arg.(value); ok {
			v.traits |= operand.traits
		}
	}
	b.budget--
	b.pool = append(b.pool, v)
	return v
}

// atEntry has write put its instructions at the start of the function.
func (b *builder) atEntry(write func()) {
	lines, pool := b.lines, b.pool
	b.lines, b.pool = b.entry, nil
	write()
	b.entry, b.lines, b.pool = b.lines, lines, pool
}

// without returns what build makes while some traits are banned.
func (b *builder) without(banned traits, build func() value) value {
	before := b.banned
	b.banned |= banned
	v := build()
	b.banned = before
	return v
}

// exact returns a value that can steer the program.
func (b *builder) exact(t typ) value { return b.without(loose, func() value { return b.value(t) }) }

// uniform returns an exact value that is the same in all lanes.
func (b *builder) uniform(t typ) value {
	return b.without(loose|divergent, func() value { return b.operand(t) })
}

func (b *builder) allows(t traits) bool { return b.banned&t == 0 }

// expression returns a value that is computed, as far as the budget goes.
func (b *builder) expression(t typ, depth int) value {
	b.depth = depth
	return b.compute(t)
}

// operand returns a constant or a value.
func (b *builder) operand(t typ) value {
	if b.Percent(b.constantShare) {
		return b.constant(t)
	}
	return b.value(t)
}

// value returns what is no constant: an earlier value, an input, or a new result.
func (b *builder) value(t typ) value {
	if b.Percent(b.reuseShare) {
		if v, ok := b.earlier(t); ok {
			return v
		}
	}
	if b.depth <= 0 || b.budget <= 0 || b.OneIn(3) {
		return b.input(t)
	}
	return b.compute(t)
}

// earlier draws from the values of a type that are at hand.
func (b *builder) earlier(t typ) (found value, ok bool) {
	count := 0
	meet := func(v value) {
		if v.typ == t && b.allows(v.traits) {
			if count++; b.Below(count) == 0 {
				found = v
			}
		}
	}
	for _, p := range b.params {
		meet(p.value)
	}
	for _, v := range b.pool {
		meet(v)
	}
	return found, count > 0
}

// producer is a way to compute a value. It reports false, before it has written anything, if it cannot make that type.
type producer func(b *builder, t typ) (value, bool)

type weighted struct {
	weight int
	producer
}

func (b *builder) compute(t typ) value {
	b.depth--
	defer func() { b.depth++ }()
	class := classOf(t)
	for range 8 {
		produce := b.producers[class].Draw(b.Dice)
		if b.OneIn(3) {
			produce = choice.Of(b.Dice, b.favourites[class][:]...)
		}
		if v, ok := produce(b, t); ok {
			return b.withOutputModifier(v)
		}
	}
	return b.input(t)
}

// input returns a parameter, a loaded value, or one that says where the work-item is.
func (b *builder) input(t typ) value {
	if b.borrowed.text != "" {
		return b.fromBorrowed(t)
	}
	if len(b.params) >= b.maxParams || b.inFlow && b.OneIn(2) {
		if v, ok := b.earlier(t); ok {
			return v
		}
	}
	same := !b.allows(divergent) || b.Percent(b.uniformShare)
	switch {
	case b.has(kernel) && t == i32 && (!same || b.has(groups)) && b.OneIn(8):
		return b.position(same)
	case b.kernel && (!same || b.OneIn(3)), !b.kernel && !b.callee && !same && b.has(loadedInputs) && b.OneIn(2):
		return b.loadInput(t, same)
	}
	return b.parameter(t, same)
}

// maxScalarDwords is what a function can be passed in scalar registers on every processor.
const maxScalarDwords = 14

func (b *builder) parameter(t typ, same bool) value {
	if wide := t.passedAs(); wide != t && !b.callee && (!b.kernel || !b.OneIn(10)) {
		x := b.parameter(wide, same)
		return b.emit(t, 0, "trunc %s to %s", x, t)
	}
	if same && !b.kernel && b.scalarDwords+t.dwords() > maxScalarDwords {
		if same = false; !b.allows(divergent) {
			return b.emit(t, 0, "freeze %s", b.constant(t))
		}
	} else if same {
		b.scalarDwords += t.dwords()
	}
	v := value{typ: t, text: "%a" + strconv.Itoa(len(b.params))}
	words := []string{t.String()}
	switch {
	case !same:
		v.traits = divergent
	case b.callee && !b.has(scalarArguments):
	case !b.kernel || b.has(preloads) && b.Target.Has(prog.UnifiedAGPRs):
		words = append(words, "inreg")
	}
	if b.has(attributes) && !b.callee && b.OneIn(2) {
		if attribute, own := b.attribute(t); attribute != "" {
			words, v.traits = append(words, attribute), v.traits|own
		}
	}
	b.params = append(b.params, param{v, strings.Join(append(words, v.text), " ")})
	return v
}

// attribute draws what a parameter may say about its values.
func (b *builder) attribute(t typ) (string, traits) {
	switch {
	case t.isFloat() && b.Release >= 17 && b.allows(loose):
		return "nofpclass(" + choice.Of(b.Dice, "nan", "nan", "snan", "inf", "nan inf", "zero", "nzero", "sub", "ninf nnorm nsub nzero") + ")", loose
	case t.isInt() && t.n == 0 && t.bits < 32 && b.OneIn(2):
		return choice.Of(b.Dice, "zeroext", "signext"), 0
	case t.isInt() && t.bits > 2 && t.bits <= 64 && b.Release >= 19:
		limit := int64(1) << min(b.fieldWidth(t), t.bits-2)
		return fmt.Sprintf("range(%s %d, %d)", t.scalar(), choice.Of(b.Dice, 0, 0, 1, -limit), limit+int64(b.Below(2))), 0
	}
	return "noundef", 0
}

// call writes a call of an intrinsic, and declares it.
func (b *builder) call(t typ, own traits, name string, args ...value) value {
	return b.flaggedCall(t, own, "", name, args...)
}

func (b *builder) flaggedCall(t typ, own traits, flags, name string, args ...value) value {
	return b.emit(t, own|traitsOf(args), "call %s%s", flags, b.callText(t.String(), name, args))
}

// pair calls an intrinsic with two results, and returns a function that extracts either.
func (b *builder) pair(first, second typ, own traits, name string, args ...value) func(i int) value {
	both := "{ " + first.String() + ", " + second.String() + " }"
	result := b.named("call %s", b.callText(both, name, args))
	return func(i int) value {
		return b.emit([...]typ{first, second}[i], own|traitsOf(args), "extractvalue %s %s, %d", both, result, i)
	}
}

func traitsOf(values []value) (all traits) {
	for _, v := range values {
		all |= v.traits
	}
	return all
}

func (b *builder) callText(result, name string, args []value) string {
	var types, operands []string
	for _, arg := range args {
		types, operands = append(types, arg.typ.String()), append(operands, arg.String())
	}
	b.declare(result, name, types...)
	return result + " @llvm." + name + "(" + strings.Join(operands, ", ") + ")"
}

func (u *unit) declare(result, name string, params ...string) {
	line := "declare " + result + " @llvm." + name + "(" + strings.Join(params, ", ") + ")"
	if !slices.Contains(u.declarations, line) {
		u.declarations = append(u.declarations, line)
	}
}

// near returns the name or, now and then, another of its kind: patterns go wrong on what they almost fit.
func (b *builder) near(name string, kinds ...[]string) string {
	if b.has(nearMisses) && b.OneIn(6) {
		for _, kind := range kinds {
			if slices.Contains(kind, name) {
				return choice.Of(b.Dice, kind...)
			}
		}
	}
	return name
}

// word draws one of the words of a list.
func (b *builder) word(list string) string { return choice.Of(b.Dice, strings.Fields(list)...) }
