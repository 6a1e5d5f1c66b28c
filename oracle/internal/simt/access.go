package simt

import (
	"fmt"
	"math/bits"

	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/meaning"
	"github.com/difftest/difftest/oracle/internal/memory"
)

// place is where one lane's access goes. Without a region the lane has been given up, or the access has no effect.
type place struct {
	region *memory.Region
	offset int
	lane   int
	clock  *memory.Clock
}

// locate finds so many bytes, or gives the lane up.
func (w *wave) locate(lane int, space module.Space, pointer uint64, size, align int, store bool) place {
	within, address := w.resolve(space, pointer)
	region, problem := within.Find(address, size), ""
	switch {
	case region == nil:
		problem = "the access is out of bounds"
	case address&uint64(max(align, 1)-1) != 0:
		problem = fmt.Sprintf("the address is not a multiple of %d", align)
	case store && region.ReadOnly:
		problem = "it stores to " + region.Name + ", which is constant"
	case region.Dead>>lane&1 != 0:
		problem = "the lifetime of " + region.Name + " has ended"
	}
	if problem != "" {
		w.drop(1<<lane, Undefined, problem)
		return place{lane: lane}
	}
	p := place{region, region.Offset(address, lane), lane, &w.clocks[globalMemory]}
	if within == &w.lds {
		p.clock = &w.clocks[localMemory]
	}
	return p
}

// locator finds the place of an instruction's access in each lane.
type locator func(lane, size int, store bool) place

// through returns the locator for a pointer operand.
func (w *wave) through(s *step, arg, align int) locator {
	pointer, t := w.arg(s, arg), s.Args[arg].Type
	for i := range pointer {
		w.settle(&pointer[i], "the address")
	}
	switch offsetPart(t) {
	case 0:
		return func(lane, size int, store bool) place {
			return w.locate(lane, t.Space, pointer[0].Bits[lane], size, align, store)
		}
	case -1:
		w.drop(w.mask, Unmodelled, "this address space is not modelled")
	}
	return func(lane, size int, store bool) place {
		return w.inResource(lane, resourceIn(pointer[:2], lane), 0, pointer[2].Bits[lane], 0, size, store)
	}
}

// check gives the lane up if an access races with another.
func (w *wave) check(p place, at, size int, t memory.Touch) memory.Conflict {
	if p.region.PerLane || p.region.ReadOnly {
		return memory.Alone
	}
	w.Entangled = true
	t.By, t.Line = memory.Actor{Wave: w.id, Lane: int8(p.lane)}, w.step.Line
	earlier, _, _ := p.region.Writer(p.offset + at)
	conflict := p.region.Check(p.offset+at, size, &t, p.clock)
	if conflict == memory.Race && !w.Accused {
		other := "another work-item's access"
		if earlier != 0 {
			other = fmt.Sprintf("line %d in another work-item", earlier)
		}
		w.drop(1<<p.lane, Undefined, fmt.Sprintf("it races on %s with %s, with no fence and barrier between them", p.region.Name, other))
	}
	w.Contended = w.Contended || conflict == memory.Contended || conflict == memory.Commuting
	return conflict
}

func (w *wave) read(p place, at int, part module.Part, atomic bool) memory.Word {
	if p.region == nil {
		return memory.Word{}
	}
	size := (part.Bits + 7) / 8
	w.check(p, at, size, memory.Touch{Atomic: atomic})
	word := p.region.Load(p.offset+at, size, memory.Hint{Scalar: part.Scalar, Bits: part.Bits, By: memory.Actor{Wave: w.id, Lane: int8(p.lane)}})
	if isPointer := part.Scalar != nil && part.Scalar.Kind == module.Pointer; word.Address && !isPointer || atomic && w.LooseAtomics && !p.region.PerLane {
		word.Unknown, word.Format.Bits = everyLane, 0
	}
	// The bits that fill the last byte must be as a store of the same type left them.
	word.Poison = word.Poison || word.Bits&^word.Unknown&^ones(part.Bits) != 0
	word.Bits, word.Unknown = word.Bits&ones(part.Bits), word.Unknown&ones(part.Bits)
	return word
}

func (w *wave) write(p place, at int, part module.Part, word memory.Word, t memory.Touch) {
	if p.region == nil {
		return
	}
	size := (part.Bits + 7) / 8
	word.Unknown |= ones(8*size) &^ ones(part.Bits)
	word.Address = word.Address || part.Scalar != nil && part.Scalar.Kind == module.Pointer && isOwn(word.Bits, part.Scalar.Space)
	t.Store, t.Bits = true, word.Bits
	if w.check(p, at, size, t) == memory.Contended && w.LooseAtomics {
		word.Unknown, word.Format.Bits = ones(8*size), 0
		w.Licences |= meaning.AtomicOrder
	}
	p.region.Store(p.offset+at, size, word)
}

// inMemory returns the parts in which a type is stored, or nil if they are not modelled. A vector of odd elements is
// stored as one integer.
func (w *wave) inMemory(t *module.Type) []module.Part {
	if t.Kind == module.Vector && t.Elem.Bits%8 != 0 {
		return partsOfWidth(t.Len * t.Elem.Bits)
	}
	for _, part := range t.Parts {
		if part.At%8 != 0 {
			w.drop(w.mask, Unmodelled, "an aggregate with a vector of odd elements is not modelled in memory")
		}
	}
	return t.Parts
}

// inOrder returns the running lanes in the order in which they take turns.
func (w *wave) inOrder() []int {
	lanes := make([]int, 0, bits.OnesCount64(w.mask))
	for turn := range 64 {
		if lane := [Orders]int{turn, 63 - turn, (21 + 37*turn) % 64}[w.Order]; w.mask>>lane&1 != 0 {
			lanes = append(lanes, lane)
		}
	}
	return lanes
}

// accessCost is the work of a load or a store of one part, in that of arithmetic.
const accessCost = 4

func (w *wave) load(s *step) { w.loadVia(s, w.through(s, 0, s.Align)) }

func (w *wave) loadVia(s *step, locate locator) {
	t := s.Result.Type
	parts := w.inMemory(t)
	loaded, out := w.temps(len(parts)), w.out(s)
	for i := range loaded {
		loaded[i].fill(0)
	}
	for lane := range term.EachLane(w.mask) {
		p := locate(lane, t.Stored, false)
		for i, part := range parts {
			loaded[i].setWord(lane, w.read(p, part.At/8, part, s.Ordering != ""))
		}
	}
	w.Work += accessCost * len(parts)
	repack(out, t.Parts, loaded, parts, w.mask)
	w.define(s, out)
}

func (w *wave) store(s *step) {
	locate := w.through(s, 1, s.Align)
	w.storeVia(s, locate, w.mask == w.live && bits.OnesCount64(w.mask) > 1 && len(w.arg(s, 1)) == 1 && w.isUniform(&w.arg(s, 1)[0]))
}

// storeVia stores operand 0.
func (w *wave) storeVia(s *step, locate locator, byEveryLane bool) {
	t := s.Args[0].Type
	parts := w.inMemory(t)
	values := w.temps(len(parts))
	repack(values, parts, w.arg(s, 0), t.Parts, w.mask)
	for _, lane := range w.inOrder() {
		p := locate(lane, t.Stored, true)
		for i, part := range parts {
			w.write(p, part.At/8, part, values[i].Word(lane), memory.Touch{Atomic: s.Ordering != "", ByEveryLane: byEveryLane})
		}
		w.blurPadding(p, t)
	}
	w.Work += accessCost * len(parts)
}

// blurPadding makes the gaps of an aggregate undefined, as a store of it does.
func (w *wave) blurPadding(p place, t *module.Type) {
	if t.Kind != module.Struct && t.Kind != module.Array || p.region == nil {
		return
	}
	at := 0
	for _, part := range append(t.Parts[:len(t.Parts):len(t.Parts)], module.Part{At: 8 * t.Stored}) {
		for ; at < part.At/8; at++ {
			p.region.Store(p.offset+at, 1, memory.Word{Unknown: 0xff, Undef: true})
		}
		at = (part.At + part.Bits + 7) / 8
	}
}

// copyBytes runs memcpy, memmove and memset.
func (w *wave) copyBytes(s *step) {
	sizes, sets := &w.arg(s, 2)[0], s.Info().Meaning == "memset"
	w.settle(sizes, "the length")
	running, longest := w.mask, 0
	for lane := range term.EachLane(w.mask) { // With a length of 0, the pointers may be anything.
		w.mask &^= bitIf(sizes.Bits[lane] == 0, lane)
	}
	to, from := w.through(s, 0, s.ArgAttrs[0].Align), locator(nil)
	if !sets {
		from = w.through(s, 1, s.ArgAttrs[1].Align)
	}
	for lane := range term.EachLane(w.mask) {
		size := int(min(sizes.Bits[lane], module.MaxSize))
		target := to(lane, size, true)
		if target.region == nil || w.over {
			continue
		}
		if longest = max(longest, size); !sets {
			source := from(lane, size, false)
			if distance := source.offset - target.offset; source.region == target.region && distance != 0 && max(distance, -distance) < size && s.Op.String() != "llvm.memmove" {
				w.drop(1<<lane, Undefined, "the two ranges overlap")
			}
			w.move(target, source, size)
			continue
		}
		for at := range size {
			w.write(target, at, module.Part{Bits: 8}, w.arg(s, 1)[0].Word(lane), memory.Touch{})
		}
	}
	w.mask = running & w.live
	w.spend(longest)
}

// move copies bytes, all of which are read before any is written.
func (w *wave) move(to, from place, size int) {
	if to.region == nil || from.region == nil {
		return
	}
	words := make([]memory.Word, size)
	for at := range words {
		w.check(from, at, 1, memory.Touch{})
		words[at] = from.region.Load(from.offset+at, 1, memory.Hint{Bits: 8})
	}
	for at, word := range words {
		w.write(to, at, module.Part{Bits: 8}, word, memory.Touch{})
	}
}
