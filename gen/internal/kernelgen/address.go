package kernelgen

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/internal/prog/module"
)

// opaqueSince is the first release whose pointers have no type.
const opaqueSince = 15

// region is memory that holds values, and that no other work-item writes while this one may use it.
type region struct {
	pointer     string
	space       module.Space
	size, align int
	traits
	readOnly bool
	// base is the array of which each work-item has a slice, if it is one.
	base string
	// used counts the bytes that inputs or outputs have taken.
	used int
}

// places is what a function knows of memory and of where it runs.
type places struct {
	id, slot value
	// inputs holds the regions that the next divergent and uniform inputs come from.
	inputs  map[bool]*region
	output  *region
	regions []*region
}

func spaceText(s module.Space) string {
	if s == module.Flat {
		return ""
	}
	return " addrspace(" + strconv.Itoa(int(s)) + ")"
}

func (u *unit) pointerTo(pointee any, s module.Space) string {
	if u.Release >= opaqueSince {
		return "ptr" + spaceText(s)
	}
	return fmt.Sprint(pointee) + spaceText(s) + "*"
}

// retype returns a pointer under another pointee, in the releases where it has one.
func (b *builder) retype(pointer string, s module.Space, from, to any) string {
	if old, wanted := b.pointerTo(from, s), b.pointerTo(to, s); old != wanted {
		return b.named("bitcast %s %s to %s", old, pointer, wanted)
	}
	return pointer
}

// step adds so many strides to a pointer.
func (b *builder) step(pointer string, s module.Space, stride int, index value) string {
	of, flags := "["+strconv.Itoa(stride)+" x i8]", "inbounds "
	if stride&(stride-1) == 0 && stride <= 8 {
		of = integer(8 * stride).String()
	}
	if b.OneIn(3) {
		flags = ""
	}
	moved := b.named("getelementptr %s%s, %s %s, %s", flags, of, b.pointerTo(of, s), b.retype(pointer, s, i8, of), index)
	return b.retype(moved, s, of, i8)
}

func (b *builder) pointerParameter(s module.Space, attributes string) string {
	name := "%a" + strconv.Itoa(len(b.params))
	b.params = append(b.params, param{value{text: name}, b.pointerTo(i8, s) + attributes + " " + name})
	return name
}

// position says where the work-item is, or where its group is.
func (b *builder) position(same bool) value {
	switch {
	case same:
		return b.call(i32, 0, "amdgcn.workgroup.id.x")
	case b.groupSize[1] > 1:
		return b.call(i32, divergent, "amdgcn.workitem.id."+b.word("x y z"))
	}
	return b.itemID()
}

func (u *unit) items() int { return u.groupSize[0] * u.groupSize[1] * u.groupSize[2] }

// itemID returns the work-item's number in its group.
func (b *builder) itemID() value {
	if b.id.text != "" {
		return b.id
	}
	b.atEntry(func() {
		b.id = b.call(i32, divergent, "amdgcn.workitem.id.x")
		for axis, stride := 1, b.groupSize[0]; axis < 3 && b.groupSize[axis] > 1; axis, stride = axis+1, stride*b.groupSize[axis] {
			id := b.call(i32, divergent, "amdgcn.workitem.id."+"xyz"[axis:axis+1])
			b.id = b.plain("add", b.id, b.plain("mul", id, number(i32, stride)))
		}
	})
	return b.id
}

// inLaunch turns a number within the group into one within the launch.
func (b *builder) inLaunch(id value) value {
	if !b.has(groups) {
		return id
	}
	return b.plain("add", id, b.plain("mul", b.position(true), number(i32, b.items())))
}

// maxSlice is what each work-item of the largest launch can have of one buffer.
const maxSlice = 128

// buffer returns a region in global memory that is the work-item's own, or else one that all share.
func (b *builder) buffer(size int, shared, readOnly bool) *region {
	r := &region{space: module.GlobalMem, size: size, align: min(size&-size, 16), readOnly: readOnly}
	switch {
	case readOnly && b.OneIn(3):
		r.space = module.Constant
	case b.OneIn(6):
		r.space = module.Flat
	}
	r.pointer = b.pointerParameter(r.space, choice.Of(b.Dice, "", "", " noalias"))
	if shared || b.has(oneItem) {
		return r
	}
	if r.traits = divergent; b.kernel {
		id := b.itemID()
		b.atEntry(func() {
			if b.slot.text == "" {
				if b.slot = b.inLaunch(id); b.OneIn(2) {
					b.slot = b.emit(i64, 0, "%s %s to i64", choice.Of(b.Dice, extensions...), b.slot)
				}
			}
			if r.space == module.GlobalMem && b.has(resources) && b.Release >= 22 && b.OneIn(2) {
				b.describe(r)
			}
			r.base, r.pointer = r.pointer, b.step(r.pointer, r.space, size, b.slot)
		})
	}
	return r
}

// describe has a buffer reached through a descriptor.
func (b *builder) describe(r *region) {
	const name, bytes, rawFormat = "amdgcn.make.buffer.rsrc.p7.p1", 1 << 16, 0x3102_7000
	b.declare("ptr addrspace(7)", name, "ptr addrspace(1)", "i16", "i64", "i32")
	r.space, r.pointer = module.FatPointer, b.named("call ptr addrspace(7) @llvm.%s(ptr addrspace(1) %s, i16 0, i64 %d, i32 %d)", name, r.pointer, bytes, rawFormat)
}

// address is a pointer to a value.
type address struct {
	pointer string
	space   module.Space
	align   int
	traits
}

func (b *builder) operandFor(a address, pointee any) string {
	return b.pointerTo(pointee, a.space) + " " + b.retype(a.pointer, a.space, i8, pointee)
}

// at returns the address of a byte of a region.
func (b *builder) at(r *region, offset int) address {
	a := address{r.pointer, r.space, r.align, r.traits}
	return b.offsetBy(a, offset)
}

func (b *builder) offsetBy(a address, offset int) address {
	if offset != 0 {
		a.pointer, a.align = b.step(a.pointer, a.space, 1, number(i32, offset)), min(a.align, offset&-offset)
	}
	return a
}

// within draws an address at which so many bytes fit, and which is a multiple of align.
func (b *builder) within(r *region, bytes, align int) address {
	count := (r.size-bytes)/align + 1
	if count < 2 || b.OneIn(2) {
		return b.at(r, align*b.Below(count))
	}
	stride := align * choice.Of(b.Dice, 1, 1, 1, 2, 3)
	steps := 1
	for 2*steps <= (r.size-bytes)/stride+1 && (steps == 1 || !b.OneIn(4)) {
		steps *= 2
	}
	offset := align * b.Below((r.size-bytes-(steps-1)*stride)/align+1)
	t := choice.Of(b.Dice, i32, i32, i32, i64, i64, i16)
	index := b.plain("and", b.exact(t), number(t, steps-1))
	switch b.Below(6) {
	case 0: // backwards from the far end
		index, offset = b.plain("sub", number(t, 0), index), offset+(steps-1)*stride
	case 1: // The parts of an address may lie outside, as long as their sum does not.
		far := choice.Of(b.Dice, 1, -1, 64, -64, 1024, -1024, 4096, -2048)
		index = b.plain("add", index, number(t, far))
		a := b.at(r, offset)
		return b.wander(b.wander(a, stride, index), stride, number(i32, -far))
	}
	a := b.at(r, 0)
	if b.OneIn(2) || offset >= (steps-1)*stride {
		a, offset = b.at(r, offset), 0
	}
	a.pointer, a.align, a.traits = b.step(a.pointer, a.space, stride, index), min(a.align, stride&-stride), a.traits|index.traits
	return b.offsetBy(a, offset)
}

// wander is a step that does not promise to stay in bounds.
func (b *builder) wander(a address, stride int, index value) address {
	first := len(b.lines)
	a.pointer, a.align, a.traits = b.step(a.pointer, a.space, stride, index), min(a.align, stride&-stride), a.traits|index.traits
	for i := first; i < len(b.lines); i++ {
		b.lines[i] = strings.Replace(b.lines[i], "inbounds ", "", 1)
	}
	return a
}

// somewhere draws an address in one of the regions, or a choice between two.
func (b *builder) somewhere(regions []*region, bytes, align int) address {
	draw := func() address { return b.within(choice.Of(b.Dice, regions...), bytes, align) }
	a := draw()
	if a.space == module.FatPointer || !b.has(flatPointers) && !b.OneIn(6) {
		return a
	}
	if b.has(flatPointers) && b.OneIn(2) {
		return b.flat(a)
	}
	other := draw()
	if other.space == module.FatPointer || other.space != a.space && !b.has(flatPointers) {
		return a
	}
	if other.space != a.space {
		a, other = b.flat(a), b.flat(other)
	}
	condition, t := b.test(), b.pointerTo(i8, a.space)
	pointer := b.named("select %s, %s %s, %[2]s %[4]s", condition, t, a.pointer, other.pointer)
	return address{pointer, a.space, min(a.align, other.align), a.traits | other.traits | condition.traits}
}

// test returns an exact condition, which is often a comparison that all lanes share.
func (b *builder) test() value {
	if b.OneIn(2) {
		return b.exact(i1)
	}
	return b.without(loose|divergent, func() value { return b.icmp(choice.Of(b.Dice, intPredicates...), b.input(i32), b.operand(i32)) })
}

func (b *builder) flat(a address) address {
	if a.space != module.Flat {
		a.pointer, a.space = b.named("addrspacecast %s %s to %s", b.pointerTo(i8, a.space), a.pointer, b.pointerTo(i8, module.Flat)), module.Flat
	}
	return a
}

// alignmentOf draws what an address of the type is a multiple of.
func (b *builder) alignmentOf(t typ) int {
	natural := 1
	for natural < min(t.bytes(), 16) {
		natural *= 2
	}
	if b.has(unaligned) {
		return min(natural, choice.Of(b.Dice, 1, 2, 4, 8))
	}
	return natural
}
