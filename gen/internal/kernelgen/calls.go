package kernelgen

import (
	"fmt"
	"strings"

	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/internal/prog/module"
)

// maxCallees bounds the functions that one case defines besides its own.
const maxCallees = 3

// called writes a function, and a call of it.
func (b *builder) called(t typ) (value, bool) {
	if !b.has(calls) || b.callees >= maxCallees || !b.allows(divergent) {
		return value{}, false
	}
	b.callees++
	callee := b.newBuilder(b.newGlobal("callee"))
	callee.callee, callee.banned, callee.converged = true, b.banned, b.converged
	pointers := b.lend(callee)
	if b.OneIn(6) { // so many that some go on the stack
		for range b.Between(2, 4) {
			callee.parameter(i32.times(16), false)
		}
	}
	extension := ""
	if t.isInt() && t.n == 0 && t.bits < 32 {
		extension = choice.Of(b.Dice, "", "zeroext ", "signext ")
	}
	result := callee.calleeBody(t)
	callee.result = extension + callee.result
	convention := choice.Of(b.Dice, "", "", "fastcc ")
	target := b.defineCallee(callee, convention, t)

	var args []string
	for i, p := range callee.params {
		argument, isPointer := pointers[i]
		switch {
		case isPointer:
		case p.traits&divergent == 0:
			argument = b.uniform(p.typ).text
		case p.width() > 256:
			argument = b.without(loose, func() value { return b.input(p.typ) }).text
		default:
			argument = b.without(loose, func() value { return b.operand(p.typ) }).text
		}
		args = append(args, strings.TrimSuffix(p.declaration, p.text)+argument)
	}
	tail := ""
	if len(pointers) == 0 && b.OneIn(2) {
		tail = "tail "
	}
	return b.emit(t, result.traits|divergent, "%scall %s%s %s(%s)", tail, convention, callee.result, target, strings.Join(args, ", ")), true
}

// lend gives a callee some of the caller's regions, and returns the arguments for them by their position.
func (b *builder) lend(callee *builder) map[int]string {
	pointers := map[int]string{}
	for _, r := range b.regions {
		lent := *r
		switch {
		case r.space == module.FatPointer || b.OneIn(3):
			continue
		case r.space == module.LDS && r.base != "" && b.Release >= 16 && b.OneIn(2):
			callee.ownSlice(&lent)
		case r.space == module.Private && b.Release >= opaqueSince && b.OneIn(3):
			lent.align, pointers[len(callee.params)] = 4, r.pointer
			lent.pointer = callee.pointerParameter(r.space, fmt.Sprintf(" byval([%d x i8]) align 4", r.size))
		default:
			pointers[len(callee.params)] = r.pointer
			lent.pointer, lent.base = callee.pointerParameter(r.space, ""), ""
		}
		lent.traits, callee.regions = divergent, append(callee.regions, &lent)
	}
	return pointers
}

func (b *builder) calleeBody(t typ) (result value) {
	b.budget += 4
	if b.OneIn(5) {
		b.regions = append(b.regions, b.privateArray(16))
	}
	b.effect()
	if b.OneIn(4) {
		result = b.flow(3, []typ{t}, b.ret)[0].with(loose &^ b.banned)
	} else {
		result = b.expression(t, 2)
	}
	if long, ok := b.earlier(i32.times(16)); ok && t.isInt() && t.n == 0 {
		result = b.op("xor", result, b.resize("zext", b.element(long, b.Below(16)), t))
	}
	b.ret([]value{result})
	return result
}

// defineCallee returns the operand by which it is called: its name, or a choice between it and another.
func (b *builder) defineCallee(callee *builder, convention string, t typ) string {
	b.functions = append(b.functions, callee.definition("internal "+convention))
	if b.Release < opaqueSince || b.has(crossLane) || !b.OneIn(6) {
		return callee.name
	}
	other := b.newBuilder(b.newGlobal("callee"))
	other.params, other.callee, other.banned = callee.params, true, loose
	if v, ok := other.earlier(t); ok {
		other.ret([]value{v})
	} else {
		other.ret([]value{other.constant(t)})
	}
	other.result = callee.result
	b.functions = append(b.functions, other.definition("internal "+convention))
	return b.named("select %s, ptr %s, ptr %s", b.exact(i1), callee.name, other.name)
}

// ret returns the values: one as it is, and several in a struct.
func (b *builder) ret(values []value) {
	if len(values) == 1 {
		b.result = values[0].typ.String()
		b.line("ret %s", values[0])
		return
	}
	var fields []string
	for _, v := range values {
		fields = append(fields, v.typ.String())
	}
	b.result = "{ " + strings.Join(fields, ", ") + " }"
	whole := b.undefined(i8).text
	for i, v := range values {
		whole = b.named("insertvalue %s %s, %s, %d", b.result, whole, v, i)
	}
	b.line("ret %s %s", b.result, whole)
}
