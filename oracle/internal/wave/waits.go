package wave

import (
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/code"
	"github.com/difftest/difftest/oracle/internal/memory"
)

// Every access is made at once, but stays in a queue until a wait shows that it is complete. Whatever depends on one
// that is still there is a fault.

// pending is an access that is under way.
type pending struct {
	in *code.Inst
	// use is the register that it fills.
	use code.Use
	// stored holds what it writes, if other waves could see that too late.
	stored []location
	// flatToLDS holds those of a flat store's bytes that lie in LDS, and so are complete when its counter says so.
	flatToLDS []location
}

// location is a byte of memory.
type location struct {
	region *memory.Region
	offset int
}

type waits struct {
	queues [code.Counters][]pending
	// awaiting holds the halves of each register that a load will fill.
	awaiting   [prog.AllUnits]code.Halves
	anyAwaited bool
	// callersLoads says on which counters a function's caller may still have loads under way.
	callersLoads [code.Counters]bool
	// unreleased holds the stores that were under way at the last two barriers, by the barrier's parity.
	unreleased [2]map[location]*code.Inst
}

// maxQueue bounds a queue. The hardware stalls long before that, so the oldest accesses are then complete.
const maxQueue = 256

func (w *wave) issue(counter code.Counter, p pending) {
	if w.NoWaits {
		return
	}
	if w.in.Vector && w.exec() == 0 || p.use.Reg.IsVirtual() {
		p.use = code.Use{}
	}
	// Loads of one queue land in order, except that gfx12 lets vector loads write their registers in any.
	inOrder := counter == code.LDSAccesses || counter == code.Loads && !w.target.Has(prog.SplitCounters)
	for other := range code.Counters {
		if w.anyAwaited && (other != counter || !inOrder) {
			w.checkQueue(other, p.use, "overwrites")
		}
	}
	if w.queues[counter] = append(w.queues[counter], p); len(w.queues[counter]) > maxQueue {
		limits := [...]int{code.NoLimit, code.NoLimit, code.NoLimit, code.NoLimit}
		limits[counter] = maxQueue / 2
		w.retire(limits)
	}
	w.mark(p.use, p.use.Halves)
}

func (w *wave) mark(use code.Use, halves code.Halves) {
	for unit := int(use.Reg.First); unit < use.Reg.End(); unit++ {
		w.awaiting[unit], w.anyAwaited = w.awaiting[unit]|halves, true
	}
}

func (w *wave) wait(limits [code.Counters]int) {
	// Scalar loads come back in any order.
	if limits[code.ScalarLoads] > 0 {
		limits[code.ScalarLoads] = code.NoLimit
	}
	w.retire(limits)
}

func (w *wave) retire(limits [code.Counters]int) {
	changed := false
	for counter, limit := range limits {
		w.callersLoads[counter] = w.callersLoads[counter] && limit > 0
		if queue := w.queues[counter]; len(queue) > limit {
			w.queues[counter], changed = queue[:copy(queue, queue[len(queue)-limit:])], true
		}
	}
	if changed && w.anyAwaited {
		clear(w.awaiting[:])
		w.anyAwaited = false
		for _, queue := range w.queues {
			for _, p := range queue {
				w.mark(p.use, p.use.Halves)
			}
		}
	}
}

func (w *wave) checkWaits(in *code.Inst) {
	if !w.anyAwaited && w.callersLoads == [code.Counters]bool{} || in.Vector && w.exec() == 0 {
		return
	}
	for _, use := range in.Reads {
		w.checkUse(use, "reads")
	}
	for _, use := range in.Writes {
		w.checkUse(use, "overwrites")
	}
}

func (w *wave) checkUse(use code.Use, verb string) {
	callers := w.callersLoads[code.ScalarLoads] && use.Reg.First < prog.SGPRs
	if use.Reg.IsVector() {
		callers = w.callersLoads[code.Loads] || w.callersLoads[code.LDSAccesses]
	}
	if callers {
		w.fail(MissingWait, "it %s %s, which a load of the caller may not have filled yet", verb, registerName(int(use.Reg.First)))
	}
	for unit := int(use.Reg.First); unit < use.Reg.End(); unit++ {
		for counter := code.Counter(0); counter < code.Counters && w.awaiting[unit]&use.Halves != 0; counter++ {
			w.checkQueue(counter, use, verb)
		}
	}
}

func (w *wave) checkQueue(counter code.Counter, use code.Use, verb string) {
	for _, p := range w.queues[counter] {
		if p.use.Halves&use.Halves != 0 && p.use.Reg.Overlaps(use.Reg) && (p.in != w.in || verb == "reads") {
			w.fail(MissingWait, "it %s %s before %s is known to have filled it", verb, registerName(int(max(use.Reg.First, p.use.Reg.First))), w.where(p.in))
			return
		}
	}
}

// checkNothingPending is for a return, after which the caller counts on every load being complete.
func (w *wave) checkNothingPending() {
	if w.callersLoads != [code.Counters]bool{} {
		w.fail(MissingWait, "it returns without having waited for its caller's loads")
	}
	for _, queue := range w.queues {
		for _, p := range queue {
			if p.use.Reg.Count > 0 {
				w.fail(MissingWait, "it returns while %s may be under way", w.where(p.in))
			}
		}
	}
}

// signal notes the stores that are under way as the wave comes to a barrier.
func (w *wave) signal() {
	w.signalled++
	var unreleased map[location]*code.Inst
	for _, queue := range w.queues {
		for _, p := range queue {
			for _, at := range p.stored {
				if unreleased == nil {
					unreleased = map[location]*code.Inst{}
				}
				unreleased[at] = p.in
			}
		}
	}
	w.unreleased[w.signalled%2] = unreleased
	w.anyUnreleased = w.anyUnreleased || unreleased != nil
}

// checkReleased makes sure that no other wave has passed the last barrier with a store to these bytes under way.
func (w *wave) checkReleased(at location, size, lane int) {
	for _, other := range w.waves {
		for i := 0; i < size && other != w && other.signalled >= w.awaited; i++ {
			if in := other.unreleased[w.awaited%2][location{at.region, at.offset + i}]; in != nil {
				w.failIn(lane, MissingWait, "another wave passed the barrier before its store %s to the same address was known to be complete", w.where(in))
				return
			}
		}
	}
}
