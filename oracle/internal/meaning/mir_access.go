package meaning

import (
	"slices"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/term"
)

// This file runs plain loads and stores. Each lane has a memory of its own, as no lane may rely on another's accesses
// without a barrier. Addresses are those of whole dwords.

// place is a dword of memory.
type place struct {
	space   uint8
	address term.Term
}

// store is a value in a place, in the lanes where when holds.
type store struct {
	place
	value, when term.Term
}

func (r *Run) access(in *prog.Inst) {
	info := in.Info()
	var places []place
	base, data, offsets := r.accessOperands(in)
	share := info.AccessedDwords() / len(offsets)
	for i := range info.AccessedDwords() {
		address := base.Add(base.K(offsets[i/share] + uint64(4*(i%share))))
		places = append(places, place{info.Space, address.And(address.K(^uint64(3)))})
	}
	for i, p := range places {
		if len(info.Results) > 0 {
			value := r.load(p)
			r.writeDword(in.Defs[0], i, cell{bits: value}, false)
			r.Values = append(r.Values, Value{Inst: r.at, Def: in.Defs[0], Element: i - 1/len(places), Bits: value, Poison: r.no})
			continue
		}
		s := store{p, data[i], r.lanesSeen()}
		if r.regs.stores = append(r.regs.stores, s); !r.Rewritten && !r.Open {
			r.world.stored = append(r.world.stored, s)
		}
	}
}

func (r *Run) accessOperands(in *prog.Inst) (base term.Term, data []term.Term, offsets []uint64) {
	info := in.Info()
	if base = r.g.Const(64, 0); info.Space == prog.LocalSpace {
		base = r.g.Const(32, 0)
	}
	for i, slot := range info.Sources {
		switch o := in.Args[i]; {
		case slot.Role == prog.Constant:
			field := r.g.Const(info.OffsetBits(slot, r.f.Target.CPU), o.Imm)
			k, _ := resize(field, 64, slot.Number == prog.Signed).Const()
			offsets = append(offsets, k*uint64(info.OffsetUnit))
		case r.f.Dwords(o) != slot.Dwords(r.f.Target):
			r.refuse("an access on something that is not a register of its size")
			data = append(data, slices.Repeat([]term.Term{r.g.Const(32, 0)}, slot.Dwords(r.f.Target))...)
		case slot.Number == prog.Unsigned:
			base = base.Add(r.readWord(o, false).ZExt(base.Width()))
		default:
			for dword := range r.f.Dwords(o) {
				data = append(data, r.readDword(o, dword, false))
			}
		}
	}
	return base, data, offsets
}

func (p place) is(other place) term.Term {
	if p.space != other.space {
		return p.address.Graph().Bool(false)
	}
	return p.address.Eq(other.address)
}

// load returns what the run's stores have left in a place.
func (r *Run) load(p place) term.Term { return r.loadAfter(r.regs.stores, p) }

func (r *Run) loadAfter(stores []store, p place) term.Term {
	if len(stores) == 0 {
		return r.onEntry(p)
	}
	last := stores[len(stores)-1]
	hit := last.is(p).And(last.when)
	if hit == r.g.Bool(true) {
		return last.value
	}
	return hit.Select(last.value, r.loadAfter(stores[:len(stores)-1], p))
}

// onEntry returns what memory held in a place: what it held in an earlier one with the same address, or else a new input.
func (r *Run) onEntry(p place) term.Term {
	w := r.world
	if i := slices.IndexFunc(w.loaded, func(s store) bool { return s.place == p }); i >= 0 {
		return w.loaded[i].value
	}
	var value term.Term
	if r.Open { // The inputs are settled by now.
		value = r.anyUndef(32, r.g.Bool(true))
	} else {
		value = w.input(Input{Kind: Memory, Index: len(w.loaded)}, 32, p.space == prog.ConstantSpace)
	}
	for _, earlier := range slices.Backward(w.loaded) {
		value = earlier.is(p).Select(earlier.value, value)
	}
	if !r.Open {
		w.loaded = append(w.loaded, store{place: p, value: value})
	}
	return value
}

// observeMemory shows the places that the original stores to, and whether this run has stored to any other.
func (r *Run) observeMemory() {
	if len(r.world.stored) == 0 && len(r.regs.stores) == 0 {
		return
	}
	for _, s := range r.world.stored {
		r.observe(-1, r.load(s.place), r.no, s.when)
	}
	strays := r.no
	for _, own := range r.regs.stores {
		stray := own.when
		for _, s := range r.world.stored {
			stray = stray.And(s.is(own.place).And(s.when).Not())
		}
		strays = strays.Or(stray)
	}
	r.observe(-1, strays, r.no, r.g.Bool(true))
}
