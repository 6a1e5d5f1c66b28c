package wave

import (
	"hash/fnv"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/code"
	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/memory"
)

// Open is the rest of an input for MIR that no IR speaks for. Every address is valid, and holds an arbitrary value.
type Open struct {
	// Registers holds the live-ins by unit. A scalar one is in slot 0.
	Registers map[int]*[term.Lanes]uint32
	// Launched says that the launch has the last word on the registers that it fills.
	Launched bool
	// The images of all that the launch's buffers do not cover.
	Global, LDS, Scratch *memory.Image
	// Scalar is the type of the values that are drawn for memory.
	Scalar *module.Type
	// Shift moves the stack, as far as that is ours to place.
	Shift uint32
	// Watched are the registers that the trace shows as each wave ends.
	Watched []code.Place
	// Tracks has the run follow which bits MIR leaves open. Racy holds the bytes that an earlier such run found.
	Tracks bool
	Racy   map[Byte]bool
}

// Byte is a byte of one of a trace's regions.
type Byte struct{ Region, Offset int }

// Trace is what an open run did.
type Trace struct {
	// Regions is all writable memory. Its order depends on the launch alone.
	Regions         []*memory.Region
	Events, Watched []Event
	// Frame is the private address of the outermost frame.
	Frame uint32
	// Unknown and Racy are set by a run that tracks.
	Unknown map[Byte]uint8
	Racy    map[Byte]bool
}

// Event is an instruction whose operands are results of the program.
type Event struct {
	Inst *code.Inst
	Wave int
	Exec uint64
	// Values holds each unit of each operand. Unknown is beside it in a run that tracks.
	Values, Unknown [][][term.Lanes]uint32
}

// openMemory is the memory of an open run.
type openMemory struct {
	elsewhere, ownLDS *memory.Region
	numbers           map[*memory.Region]int // in the trace
	histories         map[Byte]*history
}

// The sizes of open memory. Global addresses wrap, as the hardware's do.
const (
	globalSize = 1 << 48
	localSize  = 1<<32 + 1<<12
)

func (r *run) addRegion(region *memory.Region) *memory.Region {
	r.numbers[region], r.Regions = len(r.Regions), append(r.Regions, region)
	return region
}

func (r *run) openGlobal() {
	if r.numbers = map[*memory.Region]int{}; r.Open.Tracks {
		r.Unknown, r.Racy, r.histories = map[Byte]uint8{}, map[Byte]bool{}, map[Byte]*history{}
	}
	r.elsewhere = r.addRegion(&memory.Region{Buffer: memory.NewBuffer(r.Open.Global, 0), Name: "memory", Size: globalSize})
	for i, region := range r.Buffers {
		if !r.launch.Buffers[i].Space.IsLocal() && !region.ReadOnly {
			r.addRegion(region)
		}
	}
}

func (r *run) openLDS() {
	r.ownLDS = r.addRegion(&memory.Region{Buffer: memory.NewBuffer(r.Open.LDS, 0), Name: "LDS", Size: localSize})
}

func (w *wave) openWave() {
	w.ownScratch = w.addRegion(&memory.Region{Buffer: memory.NewBuffer(w.Open.Scratch, 0), Name: "scratch", Size: localSize, PerLane: true})
	w.giveLiveIns()
}

func (w *wave) giveLiveIns() {
	for unit, v := range w.Open.Registers {
		if unit >= prog.UnitVGPR {
			*w.vector(unit) = *v
		} else {
			w.scalars[unit] = v[0]
		}
	}
}

// enterOpen follows the launch's own work on the registers.
func (w *wave) enterOpen() {
	r := w.routine
	if w.mode = r.Mode; !w.Open.Launched {
		w.giveLiveIns()
	}
	if w.descriptor == nil || !r.Framed {
		w.setScalar(r.StackPointer, w.scalar(r.StackPointer)+uint64(w.Open.Shift*w.stackScale()))
	}
	if w.Open.Tracks {
		w.startTracking()
	}
}

// locate finds the memory of an access, and has values drawn for what nothing has read before.
func (w *wave) locate(s *spot, a *code.Access) {
	switch s.area {
	case inLDS:
		s.region = w.ownLDS
	case inScratch:
		s.region = w.ownScratch
	default:
		s.address %= globalSize
		if s.region = w.global.Find(s.address, 1); s.region == nil {
			s.region = w.elsewhere
		}
	}
	if a.Store || s.region.Image == nil || s.region.Image.Frozen() {
		return
	}
	size := min(w.Open.Scalar.Stored, a.Bytes)
	hint := memory.Hint{Scalar: w.Open.Scalar, Bits: 8 * size, By: memory.Actor{Wave: int32(w.number), Lane: int8(s.lane)}}
	for at := 0; at+size <= a.Bytes; at += size {
		s.region.Load(s.region.Offset(s.address, s.lane)+at, size, hint)
	}
}

// effect runs an instruction of which only the operands are known. Its results depend on nothing else, and on how many
// of its kind have been seen before it.
func (w *wave) effect(in *code.Inst) {
	e, lanes := in.Effect, w.exec()
	if w.Open == nil {
		if !e.Exact || len(e.Defs) > 0 && e.Label != code.AtEnd && e.Label != code.AtReturn {
			w.fail(Unmodelled, "it is not modelled")
		}
		return
	}
	label := fnv.New64a()
	_, _ = label.Write([]byte(e.Label)) // It cannot fail.
	seed := label.Sum64() + w.launch.Seed
	if e.Seen && lanes != 0 {
		if w.effects == nil {
			w.effects = map[string]uint64{}
		}
		w.effects[e.Label]++
		seed += w.effects[e.Label]
		w.Events = append(w.Events, Event{Inst: in, Wave: w.number, Exec: lanes, Values: w.operands(e), Unknown: w.seenUnknown})
	}
	var seeds [term.Lanes]uint64
	if !e.Exact {
		w.Opaque = in
		for _, units := range w.operands(e) {
			for _, v := range units {
				for lane, x := range v {
					seeds[lane] = memory.Junk(seeds[lane], uint64(x))
				}
			}
		}
	}
	for k, p := range e.Defs {
		for i := range int(p.Reg.Count) {
			var v vector
			for lane := range v {
				if v[lane] = uint32(memory.Junk(seed+seeds[lane], uint64(k<<16|i<<8|lane*int(bit(p.Reg.IsVector()))))); p.Reg == prog.SCC() {
					v[lane] &= 1
				}
			}
			w.deposit(p, i, &v, lanes)
		}
	}
}

func (r *registers) operands(e *code.Effect) (values [][][term.Lanes]uint32) {
	for _, p := range e.Uses {
		units := make([][term.Lanes]uint32, p.Reg.Count)
		for i := range units {
			units[i] = r.fetch(p, i)
		}
		values = append(values, units)
	}
	return values
}

// watch notes the registers that are watched.
func (w *wave) watch() {
	e := &code.Effect{Uses: w.Open.Watched}
	event := Event{Exec: w.exec(), Values: w.operands(e)}
	if w.unknown != nil {
		event.Unknown = w.unknown.operands(e)
	}
	w.Watched = append(w.Watched, event)
}
