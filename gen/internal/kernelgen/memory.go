package kernelgen

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/internal/prog/module"
)

func (b *builder) volatility() string {
	if b.has(volatiles) && b.OneIn(3) {
		return "volatile "
	}
	return ""
}

func (b *builder) load(t typ, a address) value {
	return b.emit(t, a.traits, "load %s%s, %s, align %d", b.volatility(), t, b.operandFor(a, t), a.align)
}

func (b *builder) store(v value, a address) {
	b.budget--
	b.line("store %s%s, %s, align %d", b.volatility(), v, b.operandFor(a, v.typ), a.align)
}

// next returns the address of the next free bytes of a region, which it first replaces if they do not fit.
func (b *builder) next(r *region, t typ, fresh func(size int) *region) (*region, address) {
	align := b.alignmentOf(t)
	if r == nil || module.AlignUp(r.used, align)+t.bytes() > r.size {
		size := module.AlignUp(t.bytes(), align)
		r = fresh(max(size, choice.Of(b.Dice, size, 32, 64, maxSlice)))
	}
	offset := module.AlignUp(r.used, align)
	r.used = offset + t.bytes()
	return r, b.at(r, offset)
}

// loadInput reads a value that no other instruction has.
func (b *builder) loadInput(t typ, same bool) value {
	stored := t
	if !t.fillsBytes() {
		stored.bits = choice.Of(b.Dice, 8, 32, 32)
		for stored.bits < t.bits {
			stored.bits *= 2
		}
	}
	if stored.bytes() > maxSlice {
		return b.parameter(t, true)
	}
	var a address
	b.inputs[same], a = b.next(b.inputs[same], stored, func(size int) *region { return b.buffer(size, same, true) })
	v := b.load(stored, a)
	if stored != t {
		return b.emit(t, 0, "trunc %s to %s", v, t)
	}
	return v
}

// observe stores a value where nothing else is.
func (b *builder) observe(v value) {
	if wide := v.passedAs(); wide != v.typ && !b.OneIn(20) { // Storing these is slow to compile, where it ends at all.
		v = b.emit(wide, 0, "zext %s to %s", v, wide)
	}
	var a address
	b.output, a = b.next(b.output, v.typ, func(size int) *region { return b.buffer(size, false, false) })
	b.store(v, a)
}

// fitting returns the regions that have room for so many bytes.
func (b *builder) fitting(bytes int, written bool) []*region {
	return slices.DeleteFunc(slices.Clone(b.regions), func(r *region) bool { return r.size < bytes || written && r.readOnly })
}

func (b *builder) loaded(t typ) (value, bool) {
	if len(b.regions) == 0 || !t.fillsBytes() || !b.allows(divergent) {
		return value{}, false
	}
	regions := b.fitting(t.bytes(), false)
	if len(regions) == 0 {
		return value{}, false
	}
	a := b.somewhere(regions, t.bytes(), b.alignmentOf(t))
	a.traits |= divergent
	return b.load(t, a), true
}

// addRegions gives the function memory to work in.
func (b *builder) addRegions() {
	for range b.Weighted(0, 5, 3, 1) {
		size := choice.Of(b.Dice, 8, 12, 16, 16, 16, 24, 32, 32, 64)
		switch kind := b.Weighted(5, 3, 4, 1); {
		case kind == 0:
			b.regions = append(b.regions, b.privateArray(size))
		case kind == 2 && b.kernel:
			b.regions = append(b.regions, b.sharedArray(size))
		case kind == 2:
			b.regions = append(b.regions, &region{pointer: b.pointerParameter(module.LDS, ""), space: module.LDS, size: size, align: 16, traits: divergent})
		case kind == 3:
			b.regions = append(b.regions, b.table(size))
		default:
			b.regions = append(b.regions, b.buffer(size, false, false))
		}
	}
}

// arrayOf draws a type that fills so many bytes, and its element.
func (b *builder) arrayOf(size int) (array string, element typ) {
	if element = b.aMemoryType(size); size%element.bytes() != 0 || element.lanes()&(element.lanes()-1) != 0 || size/element.bytes() > 16 {
		element = i32
	}
	return fmt.Sprintf("[%d x %s]", size/element.bytes(), element), element
}

func (b *builder) privateArray(size int) *region {
	array, element := b.arrayOf(size)
	r := &region{space: module.Private, size: size, align: max(choice.Of(b.Dice, 4, 8, 16, 16, 16, 64), b.alignmentOf(element)), traits: divergent}
	b.atEntry(func() {
		if b.OneIn(8) { // A large frame puts the others out of an offset's reach.
			padding := fmt.Sprintf("[%d x i32]", choice.Of(b.Dice, 16, 500, 1020, 1024, 2050))
			pointer := b.named("alloca %s, align 4, addrspace(5)", padding)
			b.line("store volatile i32 0, %s %s, align 4", b.pointerTo(i32, r.space), b.retype(pointer, r.space, padding, i32))
		}
		r.pointer = b.retype(b.named("alloca %s, align %d, addrspace(5)", array, r.align), r.space, array, i8)
	})
	b.fill(r, element)
	return r
}

// localArray allots memory where the function has come to, at a size that may be computed, and reads it back.
func (b *builder) localArray() {
	r := &region{space: module.Private, size: choice.Of(b.Dice, 8, 16), align: choice.Of(b.Dice, 4, 4, 16), traits: divergent}
	count := number(i32, r.size/4)
	if b.Release >= 20 && b.OneIn(3) {
		count = b.plain("add", b.plain("and", b.exact(i32), number(i32, 7)), count)
	}
	r.pointer = b.retype(b.named("alloca i32, %s, align %d, addrspace(5)", count, r.align), r.space, i32, i8)
	b.fill(r, i32)
	b.kept = append(b.kept, b.load(i32, b.within(r, 4, 4)))
}

func (u *unit) newGlobal(kind string) string {
	u.globalCount++
	return "@" + kind + strconv.Itoa(u.globalCount)
}

// sharedArray returns the work-item's slice of an array in LDS.
func (b *builder) sharedArray(size int) *region {
	_, element := b.arrayOf(size)
	r := &region{space: module.LDS, size: size, align: min(size&-size, 16), traits: divergent, base: b.newGlobal("shared")}
	array := fmt.Sprintf("[%d x i8]", size*b.items())
	b.globals = append(b.globals, fmt.Sprintf("%s = internal addrspace(3) global %s %s, align %d", r.base, array, b.undefined(i8).text, r.align))
	if b.Release < opaqueSince {
		r.base = fmt.Sprintf("bitcast (%s %s to %s)", b.pointerTo(array, r.space), r.base, b.pointerTo(i8, r.space))
	}
	b.ownSlice(r)
	b.fill(r, element)
	return r
}

func (b *builder) ownSlice(r *region) {
	id := b.itemID()
	b.atEntry(func() { r.pointer = b.step(r.base, r.space, r.size, id) })
}

func (b *builder) table(size int) *region {
	array, element := b.arrayOf(size)
	r := &region{space: choice.Of(b.Dice, module.Constant, module.Constant, module.GlobalMem), size: size, align: 16, readOnly: true}
	name, text := b.newGlobal("table"), ""
	for range size / element.bytes() {
		text += ", " + b.without(loose, func() value { return b.constant(element) }).String()
	}
	b.globals = append(b.globals, fmt.Sprintf("%s = internal%s constant %s [%s], align 16", name, spaceText(r.space), array, text[2:]))
	b.atEntry(func() { r.pointer = b.retype(name, r.space, array, i8) })
	return r
}

// fill writes every byte of a region.
func (b *builder) fill(r *region, element typ) {
	b.depth = 0
	if b.OneIn(4) {
		b.setBytes(b.at(r, 0), number(i32, r.size))
		return
	}
	if whole := element.times(r.size * 8 / element.bits); whole.n > 1 && whole.n <= 16 && (r.size/element.bytes() > 4 || b.OneIn(2)) {
		element = whole
	}
	for offset := 0; offset < r.size; offset += element.bytes() {
		b.store(b.without(loose, func() value { return b.operand(element) }), b.at(r, offset))
	}
}

func (b *builder) pointerSuffix(s module.Space) string {
	if b.Release < opaqueSince {
		return ".p" + strconv.Itoa(int(s)) + "i8"
	}
	return ".p" + strconv.Itoa(int(s))
}

func (b *builder) setBytes(to address, length value) {
	name, pointer := "memset"+b.pointerSuffix(to.space)+"."+length.suffix(), b.pointerTo(i8, to.space)
	b.declare("void", name, pointer, "i8", length.typ.String(), "i1")
	b.line("call void @llvm.%s(%s align %d %s, %s, %s, i1 false)", name, pointer, to.align, to.pointer, b.without(loose, func() value { return b.operand(i8) }), length)
}

// effect writes a statement that changes memory.
func (b *builder) effect() {
	regions := b.fitting(8, true)
	if len(regions) == 0 {
		return
	}
	switch b.depth = 2; {
	case b.has(atomics) && b.OneIn(2):
		b.atomic(regions)
	case b.OneIn(8):
		b.copyBytes(regions)
	case b.OneIn(4) || b.has(oneItem) && b.OneIn(2):
		b.recurrence(choice.Of(b.Dice, regions...))
	default:
		t := b.aMemoryType(choice.Of(b.Dice, regions...).size)
		regions = b.fitting(t.bytes(), true)
		v := b.without(loose, func() value { return b.operand(t) })
		b.store(v, b.somewhere(regions, t.bytes(), b.alignmentOf(t)))
	}
	if b.has(fences) && b.OneIn(2) {
		b.line(`fence syncscope("%s") %s`, b.word("workgroup agent wavefront"), b.word("release acquire acq_rel seq_cst"))
	}
}

// recurrence computes an element from its neighbour. In a loop, it walks along the region.
func (b *builder) recurrence(r *region) {
	t := choice.Of(b.Dice, i32, i32, i16, integer(8*min(r.size/2, r.align, 8)))
	first := b.within(r, 2*t.bytes(), t.bytes())
	if steps := r.size / t.bytes() / 2; b.round.text != "" && steps&(steps-1) == 0 {
		first = b.wander(b.at(r, 0), t.bytes(), b.plain("and", b.round, number(b.round.typ, steps-1)))
	}
	from, to := first, b.offsetBy(first, t.bytes())
	if b.OneIn(3) {
		from, to = to, from
	}
	from.traits |= divergent
	b.store(b.without(loose, func() value { return b.op(b.word("add add xor sub"), b.load(t, from), b.operand(t)) }), to)
}

func (b *builder) copyBytes(regions []*region) {
	target, source := choice.Of(b.Dice, regions...), choice.Of(b.Dice, b.regions...)
	if target.space == module.FatPointer || source.space == module.FatPointer {
		return
	}
	most := b.Between(1, min(target.size, source.size))
	length, align := number(choice.Of(b.Dice, i32, i64), most), choice.Of(b.Dice, 1, 2, 4, 4, 8)
	if b.OneIn(3) {
		length = b.plain("and", b.exact(length.typ), length)
	}
	to := b.within(target, most, align)
	if b.OneIn(3) {
		b.setBytes(to, length)
		return
	}
	from, name := b.within(source, most, align), "memmove"
	if target != source && b.OneIn(2) {
		name = "memcpy"
	}
	name += b.pointerSuffix(to.space) + b.pointerSuffix(from.space) + "." + length.suffix()
	toType, fromType := b.pointerTo(i8, to.space), b.pointerTo(i8, from.space)
	b.declare("void", name, toType, fromType, length.typ.String(), "i1")
	b.line("call void @llvm.%s(%s align %d %s, %s align %d %s, %s, i1 false)", name, toType, to.align, to.pointer, fromType, from.align, from.pointer, length)
}

func (b *builder) ordering() string {
	return choice.Of(b.Dice, "", `syncscope("agent") `, `syncscope("agent") `, `syncscope("workgroup") `) + b.word("monotonic monotonic monotonic seq_cst")
}

// hints returns the metadata that lets an atomic use the instructions that do not work on all memory.
func (b *builder) hints() string {
	if b.OneIn(3) {
		return ""
	}
	return ", !amdgpu.no.fine.grained.memory !{}, !amdgpu.no.remote.memory !{}"
}

// atomic updates memory that only this work-item uses, so that the old value has one right answer.
func (b *builder) atomic(regions []*region) {
	r, t := choice.Of(b.Dice, regions...), choice.Of(b.Dice, i32, i32, i32, i64, i64, i16, i8, f32, f64, f16.times(2), f16)
	if t.bytes() > r.align || t.n > 0 && b.Release < 19 || t.bits < 32 && b.Release < 13 || r.space == module.FatPointer && t != i32 {
		t = i32
	}
	operand := func() value { return b.without(loose, func() value { return b.operand(t) }) }
	a := b.within(r, t.bytes(), t.bytes())
	if b.has(flatPointers) && a.space != module.FatPointer {
		a = b.flat(a)
	}
	update := b.word("xchg add sub and or xor nand max min umax umin")
	switch {
	case t.isInt() && b.OneIn(6):
		expected := operand()
		if b.OneIn(2) {
			expected = b.load(t, a)
		}
		both := b.named("cmpxchg %s, %s, %s %s monotonic", b.operandFor(a, t), expected, operand(), b.ordering())
		field := b.Below(2)
		b.kept = append(b.kept, b.emit([...]typ{t, i1}[field], divergent, "extractvalue { %s, i1 } %s, %d", t, both, field))
		return
	case t.isFloat() && b.Release >= 15:
		update = b.word("fadd fadd fsub fmax fmin")
	case t.isFloat():
		update = "fadd"
	case r.space == module.FatPointer:
		update = b.word("xchg add sub and or xor max min umax umin")
	case b.Release >= 20 && b.OneIn(4):
		update = b.word("uinc_wrap udec_wrap usub_cond usub_sat")
	}
	old := b.emit(t, divergent, "atomicrmw %s %s, %s %s%s", update, b.operandFor(a, t), operand(), b.ordering(), b.hints())
	if b.OneIn(3) {
		b.pool = b.pool[:len(b.pool)-1]
	} else {
		b.kept = append(b.kept, old)
	}
}

// tally has all work-items update one place, in a way whose outcome does not depend on their order.
func (b *builder) tally() {
	t, update := choice.Of(b.Dice, i32, i32, i64), b.word("add add sub and or xor max min umax umin")
	place := func() string { return b.operandFor(b.at(b.buffer(8, true, false), 0), t) }
	b.depth = 1
	v := b.without(loose, func() value { return b.operand(t) })
	if b.OneIn(2) {
		v = b.uniform(t)
	}
	old := b.named("atomicrmw %s %s, %s %s%s", update, place(), v, b.ordering(), b.hints())
	// If all bring the same, the set of old values is the same in any order.
	if !b.inFlow && (v.isConstant() || !b.has(crossLane|groups) && v.traits == 0) {
		b.named("atomicrmw add %s, %s %s monotonic", place(), t, old)
	}
}

func (b *builder) barrier() {
	b.convergent = true
	b.declare("void", "amdgcn.s.barrier")
	b.line(`fence syncscope("workgroup") release`)
	b.line("call void @llvm.amdgcn.s.barrier()")
	b.line(`fence syncscope("workgroup") acquire`)
}

// exchange reads the slice of another work-item of the group, between two barriers.
func (b *builder) exchange() {
	regions := slices.DeleteFunc(slices.Clone(b.regions), func(r *region) bool { return r.base == "" })
	if len(regions) == 0 {
		return
	}
	b.barrier()
	b.depth = 1
	other := *choice.Of(b.Dice, regions...)
	id := b.plain("add", b.itemID(), number(i32, choice.Of(b.Dice, 1, 16, 32, 33, b.items()-1)))
	if b.OneIn(4) {
		id = b.exact(i32)
	}
	if id = b.plain("urem", id, number(i32, b.items())); other.space != module.LDS {
		id = b.inLaunch(id)
	}
	other.pointer = b.step(other.base, other.space, other.size, id)
	for range b.Between(1, 3) {
		t := b.aMemoryType(other.size)
		b.kept = append(b.kept, b.load(t, b.within(&other, t.bytes(), b.alignmentOf(t))))
	}
	b.barrier()
}

// contents loads from the regions that nobody sees once the function has ended.
func (b *builder) contents() (values []value) {
	for _, r := range b.regions {
		if r.space.IsLocal() {
			b.depth = 1
			t := b.aMemoryType(r.size)
			values = append(values, b.load(t, b.within(r, t.bytes(), b.alignmentOf(t))))
		}
	}
	return values
}
