package simt

import (
	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/memory"
)

// maxAlloca is the most bytes that one alloca may give a lane.
const maxAlloca = 64 << 10

// allot returns the address of new private memory, or gives the running lanes up.
func (w *wave) allot(size uint64, align int, name string) uint64 {
	address := uint64(module.AlignUp(int(w.stackTop), max(align, 256)))
	if size > maxAlloca || address+size+gapBetweenLocals >= ownLocalsEnd {
		w.drop(w.mask, Endless, "it takes more stack than the limit")
		return 0
	}
	w.private.Add(&memory.Region{Buffer: memory.NewBuffer(nil, w.launch.Seed), Name: name, Address: address, Size: size, PerLane: true})
	w.stackTop = address + size + gapBetweenLocals
	return address
}

func (w *wave) alloca(s *step) {
	count := uint64(1)
	if len(s.Args) > 0 {
		counts := &w.arg(s, 0)[0]
		w.settle(counts, "the size")
		count = 0
		for lane := range term.EachLane(w.mask) {
			if counts.Bits[lane] > maxAlloca/uint64(max(s.Of.Size, 1)) {
				w.drop(1<<lane, Endless, "it takes more stack than the limit")
			} else {
				count = max(count, counts.Bits[lane])
			}
		}
	}
	w.GrewStack = w.GrewStack || w.block.Index != 0 || len(s.Args) > 0 && s.Args[0].Kind == module.Local
	out := w.out(s)
	out[0].fill(w.allot(count*uint64(s.Of.Size), s.Align, "%"+s.Result.Name))
	w.define(s, out)
}

func (w *wave) stackPointer(s *step) {
	if s.Result != nil {
		out := w.out(s)
		out[0].fill(w.stackTop)
		w.define(s, out)
		return
	}
	// Lanes that are elsewhere may still need what lies above.
	if top := w.uniform(s, 0); w.mask == w.live && top >= ownLocals && top <= w.stackTop {
		w.private.RemoveFrom(top)
		w.stackTop = top
	}
}

// lifetime makes an alloca's bytes undefined, and says whether they may be used.
func (w *wave) lifetime(s *step) {
	last, starts := len(s.Args)-1, s.Info().Meaning == "lifetime.start"
	pointer := &w.arg(s, last)[0]
	for lane := range term.EachLane(w.mask &^ pointer.poison) {
		space, address := w.resolve(s.Args[last].Type.Space, pointer.Bits[lane])
		region := space.Find(address, 0)
		if region == nil || !region.PerLane || region.Address != address {
			continue
		}
		if region.Dead &^= 1 << lane; starts {
			region.Forget(region.Offset(address, lane), int(region.Size))
		} else {
			region.Dead |= 1 << lane
		}
	}
}

// copyArgument gives a callee its own copy of what a byval pointer leads to.
func (w *wave) copyArgument(pointer *Lanes, p *module.Param) {
	w.settle(pointer, "the address")
	address := w.allot(uint64(p.ByVal.Size), p.Align, "%"+p.Value.Name)
	for lane := range term.EachLane(w.mask) {
		from := w.locate(lane, p.Type.Space, pointer.Bits[lane], p.ByVal.Size, 1, false)
		w.move(w.locate(lane, module.Private, address, p.ByVal.Size, 1, true), from, p.ByVal.Size)
	}
	pointer.fill(address)
}
