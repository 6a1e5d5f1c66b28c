package wave

import (
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/code"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/abi"
	"github.com/difftest/difftest/oracle/internal/meaning"
	"github.com/difftest/difftest/oracle/internal/memory"
)

// area is where an address leads.
type area uint8

const (
	inGlobal area = iota
	inLDS
	inScratch
	nowhere // out of a descriptor's range: a load gives 0, and a store does nothing
)

// spot is one lane's access.
type spot struct {
	area    area
	address uint64
	lane    int
	// region is nil on the stack.
	region *memory.Region
}

func (w *wave) access(a *code.Access) {
	if a.Path <= code.ScalarBuffer {
		w.scalarLoad(a)
		return
	}
	p, areas := pending{in: w.in, use: code.Use{Reg: a.Dst, Halves: code.Both}}, [nowhere + 1]bool{}
	if a.Half != 0 && !w.target.Has(prog.SRAMECC) {
		p.use.Halves = a.Half
	}
	for lane := range term.EachLane(w.exec()) {
		// The address may be among the registers that are loaded.
		var spots [2]spot
		for i, offset := range a.Offsets {
			spots[i] = w.aim(a, offset, lane)
			areas[spots[i].area] = true
		}
		for i := range a.Offsets {
			if w.claim(&spots[i], a, &p); w.Fault != nil {
				return
			}
			w.transfer(a, spots[i], i)
		}
	}
	w.Work += accessCost * len(a.Offsets) * (a.Bytes + 3) / 4
	w.enqueue(a, p, areas[inLDS], areas[inGlobal] || areas[inScratch])
}

// accessCost is the work of moving a dword for each lane, in that of arithmetic.
const accessCost = 2

// enqueue counts an access. A flat one is complete when the counters of the memories that it went to say so.
func (w *wave) enqueue(a *code.Access, p pending, usedLDS, usedGlobal bool) {
	counter := code.Loads
	if a.Dst.Count == 0 && (a.Store || a.Update != "") && w.target.Has(prog.StoreCounter) {
		counter = code.Stores
	}
	switch a.Path {
	case code.LDS:
		w.issue(code.LDSAccesses, p)
	case code.Flat:
		count := func(counter code.Counter, used bool) {
			if used {
				w.issue(counter, p)
			} else if w.target.Has(prog.StoreCounter) { // On earlier processors it may leave that queue out of turn.
				w.issue(counter, pending{in: w.in})
			}
		}
		count(counter, usedGlobal)
		p.stored = p.flatToLDS
		count(code.LDSAccesses, usedLDS)
	default:
		w.issue(counter, p)
	}
}

func (w *wave) resource(reg prog.Reg) (r memory.Resource) {
	for i := range r {
		r[i] = *w.scalarUnit(int(reg.First) + i)
	}
	return r
}

// aim works out one lane's address.
func (w *wave) aim(a *code.Access, offset int64, lane int) spot {
	own, base := w.inLane(a.Lane, lane), uint64(0)
	if a.Path != code.Buffer {
		base = w.scalar(a.Base)
	}
	sum := base + own + uint64(offset)
	switch high := own >> 32; {
	case a.Path == code.LDS, a.Path == code.Flat && high == memory.SharedAperture: // the offset has no say in the aperture
		return spot{area: inLDS, address: uint64(uint32(sum)), lane: lane}
	case a.Path == code.Scratch, a.Path == code.Flat && high == memory.PrivateAperture:
		if w.scalar(flatScratch) != w.scratchAddress && w.Open == nil {
			w.fail(StrayAccess, "FLAT_SCRATCH does not hold the address of the wave's scratch memory")
		}
		return spot{area: inScratch, address: uint64(uint32(sum)), lane: lane}
	case a.Path != code.Buffer:
		return spot{area: inGlobal, address: sum, lane: lane}
	}
	resource, scalar := w.resource(a.Base), uint32(w.uniform(&a.Scalar))
	if a.Private && w.Open != nil && !w.Open.Launched { // Nothing has set its descriptor up.
		resource = abi.ScratchResource(w.scratchAddress)
	}
	if resource.IsSwizzled() && (w.Open == nil || abi.IsScratch(resource.Base())) {
		// The scalar offset counts the bytes of all lanes. On a stack that grows upward it may still be negative.
		wave := int64(resource.Base()-w.scratchAddress) + int64(int32(scalar))
		return spot{area: inScratch, address: uint64(uint32(sum + uint64(wave/int64(w.target.Wave)))), lane: lane}
	}
	address, within := resource.Locate(uint32(w.inLane(a.Index, lane)), uint32(sum), scalar, min(a.Bytes, 4), w.target.Has(prog.Wave32))
	if within == memory.Outside && w.Open == nil {
		return spot{area: nowhere, lane: lane}
	}
	return spot{area: inGlobal, address: address, lane: lane}
}

// claim finds the memory of a spot, and makes sure that the code has a right to it. A load may be wider than its value,
// so only its first byte counts.
func (w *wave) claim(s *spot, a *code.Access, p *pending) {
	size, writes := 1, a.Store || a.Update != ""
	if writes {
		size = a.Bytes
	}
	switch {
	case s.area == nowhere:
		return
	case w.Open != nil:
		w.locate(s, a)
	case s.area == inScratch:
		w.claimScratch(s, size)
		return
	case s.area == inLDS:
		if s.region = w.lds.Find(s.address, size); s.region == nil {
			w.failIn(s.lane, w.beyondLimit(s.address), "LDS address %#x is beyond the group's LDS", s.address)
		}
	default:
		if s.region = w.global.Find(s.address, size); s.region == nil {
			w.failIn(s.lane, StrayAccess, "address %#x is outside every buffer", s.address)
		}
	}
	if s.region == nil {
		return
	}
	at := location{s.region, s.region.Offset(s.address, s.lane)}
	if w.checkAgainstIR(at, a, s.lane); w.anyUnreleased {
		w.checkReleased(at, a.Bytes, s.lane)
	}
	if writes && len(w.waves) > 1 && !w.WeakFences && !w.NoWaits && (s.area == inLDS || w.descriptor.SharesNoCache) {
		stored := &p.stored
		if a.Path == code.Flat && s.area == inLDS {
			stored = &p.flatToLDS
		}
		for i := range a.Bytes {
			*stored = append(*stored, location{at.region, at.offset + i})
		}
	}
}

// beyondLimit says whose fault an address in LDS or in scratch is that lies past what the wave has.
func (w *wave) beyondLimit(address uint64) FaultKind {
	const plausible = 64 << 10
	if w.descriptor != nil && address < plausible {
		return SmallDescriptor
	}
	return StrayAccess
}

// widening is the alignment within which a load may be made wider.
const widening = 16

func (w *wave) checkAgainstIR(at location, a *code.Access, lane int) {
	if at.region.ReadOnly {
		if a.Store || a.Update != "" {
			w.failIn(lane, StrayAccess, "it writes to %s, which is constant", at.region.Name)
		}
		return
	}
	i, isBuffer := w.references[at.region]
	if !isBuffer || w.Reference == nil {
		return
	}
	switch first := at.offset / widening * widening; {
	case a.Store && !w.Reference[i].Wrote(at.offset, a.Bytes):
		w.failIn(lane, StrayAccess, "it stores to %s at byte %d, where the IR does not", at.region.Name, at.offset)
	case a.Store || at.offset < w.launch.Buffers[i].Dereferenceable || w.Reference[i].Touched(at.offset, a.Bytes):
	case !w.Reference[i].Touched(first, (at.offset+a.Bytes+widening-1)/widening*widening-first):
		w.failIn(lane, StrayAccess, "it reads %s at byte %d, which the IR does not touch", at.region.Name, at.offset)
	}
}

func (w *wave) get(s spot, at, size int) uint64 {
	switch {
	case s.region != nil:
		return s.region.Get(s.region.Offset(s.address, s.lane)+at, size)
	case s.area == inScratch:
		return w.getStack(s.address+uint64(at), size, s.lane)
	}
	return 0
}

func (w *wave) put(s spot, at, size int, bits uint64) {
	switch {
	case s.region != nil:
		s.region.Put(s.region.Offset(s.address, s.lane)+at, size, bits)
	case s.area == inScratch:
		w.putStack(s.address+uint64(at), size, s.lane, bits)
	}
}

// transfer moves the data of one lane at offset number n.
func (w *wave) transfer(a *code.Access, s spot, n int) {
	size, dwords := min(a.Bytes, 4), (a.Bytes+3)/4
	switch {
	case a.Update != "":
		w.update(a, s)
	case a.Store:
		for i := range dwords {
			bits := w.vector(int(a.Data[n].First) + i)[s.lane]
			if a.Half == code.High {
				bits >>= 16
			}
			w.put(s, 4*i, size, uint64(bits))
		}
	default:
		for i := range dwords {
			bits, register := uint32(w.get(s, 4*i, size)), &w.vector(int(a.Dst.First) + n*dwords + i)[s.lane]
			*register = w.loaded(a, bits, *register)
		}
	}
}

// loaded returns a register after a load has brought some bits.
func (w *wave) loaded(a *code.Access, bits, old uint32) uint32 {
	if unused := 32 - 8*a.Bytes; a.Signed && unused > 0 {
		bits = uint32(int32(bits) << unused >> unused)
	}
	// Unless the object says that error correction is off, it may be on, and then the other half is cleared.
	if w.target.Has(prog.SRAMECC) && w.launch.Seed&1 != 0 {
		old = 0
	}
	switch a.Half {
	case code.Low:
		return old&^0xffff | bits&0xffff
	case code.High:
		return old&0xffff | bits<<16
	default:
		return bits
	}
}

func (w *wave) update(a *code.Access, s spot) {
	t := meaning.Scalar{Bits: uint8(8 * a.Bytes), Float: a.Update.IsFloat(), BFloat: a.Packed == "bf16"}
	if a.Packed != "" {
		t.Bits = 16
	}
	old := w.get(s, 0, a.Bytes)
	operands := []uint64{old, w.inLane(a.Data[0], s.lane)}
	if a.Update == prog.CompareExchange {
		operands = []uint64{old, w.inLane(a.Data[1], s.lane), operands[1]}
	}
	key := meaning.Key{Op: a.Update.Op(), Target: w.target, Mode: prog.DefaultMode(), Results: [2]meaning.Scalar{t}}
	for i := range operands {
		key.Types[i] = t
	}
	form := w.forms.Get(key)
	for low := 0; low < 8*a.Bytes; low += int(t.Bits) {
		for i, x := range operands {
			form.Set(form.Sources[i])[0] = x >> low & (^uint64(0) >> (64 - t.Bits))
		}
		form.RunFirst()
		w.put(s, low/8, int(t.Bits)/8, form.Value(form.Results[0])[0])
	}
	for i := range int(a.Dst.Count) {
		w.vector(int(a.Dst.First) + i)[s.lane] = uint32(old >> (32 * i))
	}
}

// aimScalar returns where a scalar load starts, how far that is from its base, and the limit on that distance.
func (w *wave) aimScalar(a *code.Access) (s spot, offset, limit uint64) {
	offset, limit = uint64(a.Offsets[0])+uint64(uint32(w.uniform(&a.Scalar))), ^uint64(0)
	base := w.scalar(a.Base)
	if a.Path == code.ScalarBuffer {
		resource := w.resource(a.Base)
		if base, offset = resource.Base(), uint64(uint32(offset)); resource[1]>>16&0x3fff == 0 && w.Open == nil {
			limit = uint64(resource[2])
		}
	}
	if s.address = (base + offset) &^ uint64(min(a.Bytes, 4)-1); w.Open != nil {
		w.locate(&s, a)
	} else {
		s.region = w.global.Find(s.address, 1)
	}
	return s, offset, limit
}

// scalarLoad reads through the scalar cache, which vector stores do not update.
func (w *wave) scalarLoad(a *code.Access) {
	s, offset, limit := w.aimScalar(a)
	address, region, size := s.address, s.region, min(a.Bytes, 4)
	switch {
	case w.exec() == 0 || offset >= limit:
	case region == nil:
		w.fail(StrayAccess, "address %#x is outside every buffer", address)
	case region.Address == abi.KernargAddress && w.descriptor != nil && w.descriptor.KernargSize != 0 && address-region.Address >= uint64(w.descriptor.KernargSize):
		w.fail(SmallDescriptor, "the descriptor asks for only %d bytes of arguments", w.descriptor.KernargSize)
	}
	for i := range int(a.Dst.Count) {
		var bits uint64
		if region != nil && (a.Path == code.Scalar || offset+uint64(4*i) < limit) {
			bits = w.cachedWord(region, region.Offset(address, 0)+4*i, size)
		}
		*w.scalarUnit(int(a.Dst.First) + i) = w.loaded(a, uint32(bits), 0)
	}
	w.issue(code.ScalarLoads, pending{in: w.in, use: code.Use{Reg: a.Dst, Halves: code.Both}})
}

func (w *wave) cachedWord(region *memory.Region, offset, size int) uint64 {
	bits := region.Get(offset, size)
	if stale := region.Image.Get(offset, size); stale != bits && !w.scalarCacheIsFresh {
		if w.Stale == "" {
			w.Stale = w.where(w.in)
		}
		return stale
	}
	return bits
}
