package wave

import (
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/code"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/memory"
)

// A pass keeps the order of two accesses only if one lane makes both, and MIR does not say that they cannot meet. Waves
// take the same turns on both sides, so only the lanes of one wave can race.

// history is what the wave that last touched a byte has done to it since its last barrier.
type history struct {
	wave          *wave
	barriers      int
	reads, writes []touch
	// invariant and written hold for the whole run.
	invariant, written bool
}

type touch struct {
	lanes  uint64
	access *code.Access
}

// maxTouches bounds the instructions that a history tells apart. A byte with more is taken for racy.
const maxTouches = 16

func (w *wave) meets(earlier []touch, a *code.Access, lane int) bool {
	for _, t := range earlier {
		other := t.access
		if other.Update != "" && a.Update != "" || other == a {
			continue
		}
		if t.lanes != 1<<lane || !w.Open.Launched && other.Pointer != a.Pointer && other.Pointer != "" && a.Pointer != "" {
			return true
		}
	}
	return len(earlier) > maxTouches
}

func (w *wave) noteTouch(at Byte, a *code.Access, lane int) {
	h := w.histories[at]
	if h == nil {
		h = new(history)
		w.histories[at] = h
	}
	if h.wave != w || h.barriers != w.awaited+w.orderings {
		h.wave, h.barriers, h.reads, h.writes = w, w.awaited+w.orderings, nil, nil
	}
	writes, list := a.Store || a.Update != "", &h.reads
	if writes {
		list = &h.writes
	}
	h.invariant, h.written = h.invariant || a.Invariant || a.Path <= code.ScalarBuffer, h.written || writes
	if w.meets(h.writes, a, lane) || writes && w.meets(h.reads, a, lane) || h.invariant && h.written {
		w.Racy[at] = true
		return
	}
	for i := range *list {
		if (*list)[i].access == a {
			(*list)[i].lanes |= 1 << lane
			return
		}
	}
	*list = append(*list, touch{1 << lane, a})
}

// unknownBytes returns the unknown bits of up to four bytes of an access, and notes that it touches them.
func (w *wave) unknownBytes(s spot, a *code.Access, from, size int) (unknown uint32) {
	number, writable := w.numbers[s.region]
	for i := 0; i < size && writable; i++ {
		at := Byte{number, s.region.Offset(s.address, s.lane) + from + i}
		w.noteTouch(at, a, s.lane)
		bits, stored := w.Unknown[at]
		if w.Open.Racy[at] || !stored && s.area == inScratch {
			bits = 0xff
		}
		unknown |= uint32(bits) << (8 * i)
	}
	return unknown
}

func (w *wave) setUnknownBytes(region *memory.Region, offset, size int, unknown uint32) {
	number, writable := w.numbers[region]
	for i := 0; i < size && writable; i++ {
		w.Unknown[Byte{number, offset + i}] = uint8(unknown >> (8 * i))
	}
}

func (w *wave) trackAccess(a *code.Access) {
	lanes, u := w.exec(), w.unknown
	if a.Path <= code.ScalarBuffer {
		lanes = 1
	}
	size, dwords := min(a.Bytes, 4), (a.Bytes+3)/4
	for lane := range term.EachLane(lanes) {
		astray := w.unknownIn(a.Base, lane) || w.unknownIn(a.Lane, lane) || w.unknownIn(a.Index, lane) || w.unknownIn(a.Scalar.Reg, lane)
		if astray && (a.Store || a.Update != "") {
			w.giveUp("its address is undefined")
		}
		for n, offset := range a.Offsets {
			var s spot
			if a.Path <= code.ScalarBuffer {
				s, _, _ = w.aimScalar(a)
			} else {
				s = w.aim(a, offset, lane)
				w.locate(&s, a)
			}
			if !w.Open.Launched && w.wraps(a, offset, lane) {
				w.giveUp("its address wraps")
			}
			var old [prog.MaxDwords]uint32
			spoilt := astray || w.unknownIn(a.Data[0], lane) || w.unknownIn(a.Data[1], lane) || a.Update.IsFloat()
			for i := range dwords {
				old[i] = w.unknownBytes(s, a, 4*i, size) | allBits*bit(astray)
				spoilt = spoilt || old[i] != 0
			}
			for i := range dwords {
				switch at := s.region.Offset(s.address, lane) + 4*i; {
				case a.Store:
					w.setUnknownBytes(s.region, at, size, u.vector(int(a.Data[n].First) + i)[lane]>>halfShift(a.Half))
				case a.Update != "":
					w.setUnknownBytes(s.region, at, size, allBits*bit(spoilt))
				}
				switch unit := int(a.Dst.First) + n*dwords + i; {
				case a.Dst.IsVector():
					register := &u.vector(unit)[lane]
					if *register = w.loaded(a, old[i], *register); a.Half != 0 && w.target.Has(prog.SRAMECC) {
						*register |= 0xffff0000 >> halfShift(a.Half)
					}
				case a.Dst.Count > 0:
					*u.scalarUnit(unit) = w.loaded(a, old[i], 0)
				}
			}
		}
	}
}

// wraps reports whether an access is so near the end of its addresses that a pass may take it to stay within them.
func (w *wave) wraps(a *code.Access, offset int64, lane int) bool {
	const margin = 1 << 17 // more than any offset in LDS
	low := uint32(w.inLane(a.Lane, lane) + w.uniform(&a.Scalar))
	switch a.Path {
	case code.Scalar, code.Global, code.Flat:
		address := w.scalar(a.Base) + w.inLane(a.Lane, lane) + uint64(offset)
		return a.Path == code.Flat && address>>32 != w.inLane(a.Lane, lane)>>32 || (address+margin)%globalSize < margin
	case code.Scratch:
		low += uint32(w.scalar(a.Base))
	default:
	}
	return int32(low) < 0
}
