package wave

import (
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/oracle/internal/memory"
)

// maxStack is the most scratch memory that a lane can have.
const maxStack = 1 << 20

var flatScratch = prog.Reg{First: prog.UnitFlatScratch, Count: 2}

// stack is a wave's scratch memory.
type stack struct {
	scratchAddress uint64
	// The wave may use the private addresses from stackStart up to stackEnd, and those of the caller's buffers.
	stackStart, stackEnd uint64
	private              memory.Space
	dwords               []*vector // from stackStart on
	// ownScratch takes the place of all that in an open run.
	ownScratch *memory.Region
}

func (w *wave) claimScratch(s *spot, size int) {
	if s.address >= w.stackStart && s.address+uint64(size) <= w.stackEnd {
		return
	}
	if s.region = w.private.Find(s.address, size); s.region != nil {
		return
	}
	if w.descriptor != nil {
		w.failIn(s.lane, w.beyondLimit(s.address), "private address %#x is beyond the %d bytes of scratch that a lane has", s.address, w.stackEnd)
	} else {
		w.failIn(s.lane, StrayAccess, "private address %#x is outside its frame and its caller's buffers", s.address)
	}
}

func (w *wave) stackDword(address uint64) *vector {
	i := int(address-w.stackStart) / 4
	if missing := i + 1 - len(w.dwords); missing > 0 {
		w.dwords = append(w.dwords, make([]*vector, missing)...)
	}
	if w.dwords[i] == nil {
		junk := junkVector(^w.junk, i)
		w.dwords[i] = &junk
	}
	return w.dwords[i]
}

func (w *wave) getStack(address uint64, size, lane int) (bits uint64) {
	if size == 4 && address%4 == 0 {
		return uint64(w.stackDword(address)[lane])
	}
	for i := range uint64(size) {
		bits |= uint64(uint8(w.stackDword(address + i)[lane]>>((address+i)%4*8))) << (8 * i)
	}
	return bits
}

func (w *wave) putStack(address uint64, size, lane int, bits uint64) {
	if size == 4 && address%4 == 0 {
		w.stackDword(address)[lane] = uint32(bits)
		return
	}
	for i := range uint64(size) {
		dword, shift := &w.stackDword(address + i)[lane], (address+i)%4*8
		*dword = *dword&^(0xff<<shift) | uint32(uint8(bits>>(8*i)))<<shift
	}
}
