package simt

import (
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/memory"
)

func resourceIn(parts []Lanes, lane int) (r memory.Resource) {
	for i := range r {
		r[i] = uint32(parts[i*len(parts)/4].Bits[lane] >> (32 * (i % (4 / len(parts)))))
	}
	return r
}

// inResource locates an access through a buffer descriptor. One that is out of its range has no effect.
func (w *wave) inResource(lane int, r memory.Resource, index, offset, scalar uint64, size int, store bool) place {
	address, within := r.Locate(uint32(index), uint32(offset), uint32(scalar), size, w.target.Has(prog.Wave32))
	switch {
	case r.IsSwizzled():
		w.drop(1<<lane, Undefined, "its descriptor is swizzled, which is not modelled")
	case within == memory.Unclear:
		w.drop(1<<lane, Undefined, "processors differ on whether it is within its descriptor's range")
	case within == memory.Inside:
		return w.locate(lane, module.GlobalMem, address, size, min(size&-size, 4), store)
	}
	return place{lane: lane}
}

func (w *wave) makeResource(s *step) {
	out := w.out(s)
	for i := range s.Args {
		w.settle(&w.arg(s, i)[0], "a field of the descriptor")
	}
	for i := range out {
		out[i].fill(0)
	}
	for lane := range term.EachLane(w.mask) {
		field := func(i int) uint64 { return w.arg(s, i)[0].Bits[lane] }
		out[0].Bits[lane], out[1].Bits[lane] = field(0)&ones(48)|field(1)<<48, field(2)&ones(32)|field(3)<<32
	}
	w.define(s, out)
}

// throughResource runs the buffer intrinsics. Their operands are the data, the descriptor, an index if they are
// structured, the offsets, and cache bits.
func (w *wave) throughResource(s *step) {
	name := s.Op.String()
	update, first := prog.UpdateNamed(name[strings.LastIndexByte(name, '.')+1:]), 0
	if update == prog.CompareExchange {
		first = 2
	} else if update != "" || s.Result == nil {
		first = 1
	}
	numbers := make([]*Lanes, 3) // index, offset and scalar offset
	for i := range numbers {
		numbers[i] = &w.temps(1)[0]
		numbers[i].fill(0)
	}
	at := 1
	if strings.Contains(name, ".struct.") {
		at = 0
	}
	for arg := first + 1; arg < len(s.Args)-1 && at < len(numbers); arg, at = arg+1, at+1 {
		numbers[at] = &w.arg(s, arg)[0]
		w.settle(numbers[at], "the offset")
	}
	descriptor := w.arg(s, first)
	for i := range descriptor {
		w.settle(&descriptor[i], "the descriptor")
	}
	w.steps += becomesLoop
	locate := func(lane, size int, store bool) place {
		return w.inResource(lane, resourceIn(descriptor, lane), numbers[0].Bits[lane], numbers[1].Bits[lane], numbers[2].Bits[lane], size, store)
	}
	switch {
	case s.Result != nil && s.Result.Type.Kind == module.Struct:
		w.drop(w.mask, Unmodelled, "a buffer load with a status is not modelled")
	case update == prog.CompareExchange:
		w.define(s, w.update(update, s.Args[0].Type, locate, w.arg(s, 0), w.arg(s, 1)))
	case update != "":
		if old := w.update(update, s.Args[0].Type, locate, w.arg(s, 0), nil); s.Result != nil {
			w.define(s, old)
		}
	case s.Result == nil:
		w.storeVia(s, locate, false)
	default:
		w.loadVia(s, locate)
	}
}
