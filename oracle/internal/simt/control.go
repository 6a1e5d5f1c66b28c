package simt

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/abi"
)

func (w *wave) nothing(s *step) {
	if s.Result != nil && s.Info().Meaning != prog.MeansPhi {
		out := w.out(s)
		for i := range out {
			out[i].poison = everyLane
		}
		w.define(s, out)
	}
}

// jump sends lanes to a block, and gives its PHIs their values on the way.
func (w *wave) jump(to *module.Block, lanes uint64) {
	if lanes &= w.live; lanes == 0 {
		return
	}
	running, used, branch := w.mask, w.used, w.step
	w.mask = lanes
	phis := w.frame.blocks[to.Index].phis
	// All are read before any is written.
	values := make([][]Lanes, len(phis))
	for i := range phis {
		phi := &phis[i]
		from := slices.Index(phi.Blocks, w.block)
		if w.step = phi; from < 0 {
			w.drop(lanes, Unmodelled, "this PHI has no value for the block before it")
			break
		}
		if values[i] = w.arg(phi, from); phi.args[from].constant == nil && len(phis) > 1 {
			values[i] = w.copyOf(values[i])
		}
	}
	for i := 0; i < len(phis) && w.mask != 0; i++ {
		w.step = &phis[i]
		phis[i].run(w, &phis[i]) // gives the lanes up, if an operand is not modelled
		w.define(&phis[i], w.underFlags(&phis[i], values[i]))
	}
	w.frame.waiting[w.schedule().Target(w.block, to)] |= w.mask
	w.mask, w.used, w.step = running&w.live, used, branch
}

func (w *wave) copyOf(parts []Lanes) []Lanes {
	copies := w.temps(len(parts))
	for i := range parts {
		copies[i].assign(&parts[i], everyLane)
	}
	return copies
}

func (w *wave) branch(s *step) {
	if len(s.Blocks) == 1 {
		w.jump(s.Blocks[0], w.mask)
		return
	}
	condition := &w.arg(s, 0)[0]
	w.settle(condition, "the condition")
	taken, lanes := condition.Bits.Ballot(), w.mask
	w.jump(s.Blocks[0], lanes&taken)
	w.jump(s.Blocks[1], lanes&^taken)
}

func (w *wave) multiwayBranch(s *step) {
	value := w.copyOf(w.arg(s, 0))
	for i := range value {
		w.settle(&value[i], "the value")
	}
	left := w.mask
	for i := 1; i < len(s.Blocks); i++ {
		equal := left
		for k, part := range s.Args[i].Words {
			for lane := range term.EachLane(equal) {
				equal &^= bitIf(value[k].Bits[lane] != part, lane)
			}
		}
		w.jump(s.Blocks[i], equal)
		left &^= equal
	}
	w.jump(s.Blocks[0], left)
}

func (w *wave) ret(s *step) {
	if len(s.Args) > 0 {
		for i, parts := 0, w.arg(s, 0); i < len(parts); i++ {
			w.frame.result[i].assign(&parts[i], w.mask)
		}
		w.limit(w.frame.result, s.Args[0].Type, &w.frame.f.Result.Attrs)
	}
}

func (w *wave) halt(s *step) {
	switch name := s.Op.String(); {
	case name == "unreachable":
		w.drop(w.mask, Undefined, "it is reached")
	case strings.HasSuffix(name, "trap"):
		w.drop(w.mask, Undefined, "the program traps")
	case w.entry.IsKernel() && w.mask == w.live:
		w.live, w.mask = 0, 0
	default:
		w.drop(w.mask, Unmodelled, "ending the wave from only some lanes, or from a function, is not modelled")
	}
}

func (w *wave) assume(s *step) {
	condition := &w.arg(s, 0)[0]
	w.settle(condition, "the assumption")
	w.drop(w.mask&^condition.Bits.Ballot(), Undefined, "the assumption is false")
}

// call runs each callee for the lanes that name it.
func (w *wave) call(s *step) {
	last := len(s.Args) - 1
	args := make([][]Lanes, last)
	for i := range args {
		args[i] = w.copyOf(w.arg(s, i))
		w.limit(args[i], s.Args[i].Type, &s.ArgAttrs[i])
	}
	callee := &w.arg(s, last)[0]
	w.settle(callee, "the callee")
	var result []Lanes
	if s.Result != nil {
		result = make([]Lanes, len(s.Result.Type.Parts))
	}
	calling := w.mask
	for left := calling; left&w.live != 0; {
		address := callee.Bits[bits.TrailingZeros64(left&w.live)]
		w.mask = 0
		for lane := range term.EachLane(left & w.live) {
			w.mask |= bitIf(callee.Bits[lane] == address, lane)
		}
		left &^= w.mask
		if f := w.functions[address]; w.canCall(f, s) {
			w.GrewStack = w.GrewStack || s.Args[last].Kind == module.Local || slices.Contains(w.callers, f)
			// The callee takes its own temporaries, since ours are needed again.
			scratch, used := w.scratch, w.used
			w.scratch, w.callers = nil, append(w.callers, f)
			w.invoke(f, args, result)
			w.scratch, w.used, w.callers = scratch, used, w.callers[:len(w.callers)-1]
		}
	}
	if w.mask = calling & w.live; s.Result != nil {
		w.define(s, w.underFlags(s, result))
	}
}

func (w *wave) canCall(f *module.Func, s *step) bool {
	fits := func(p module.Param, v *module.Value) bool { return p.Type == v.Type }
	switch {
	case f == nil:
		w.drop(w.mask, Unmodelled, "a call through a pointer that leads to no function of the module is not modelled")
	case !f.Defined:
		w.drop(w.mask, Unmodelled, "@"+f.Name+" is only declared; link in the module that defines it")
	case f.Problem != "":
		w.drop(w.mask, Unmodelled, "in @"+f.Name+", "+f.Problem)
	case f.IsKernel() || !slices.EqualFunc(f.Params, s.Args[:len(s.Args)-1], fits) ||
		s.Result != nil && s.Result.Type != f.Result.Type || s.Result == nil && f.Result.Type.Kind != module.Void:
		w.drop(w.mask, Undefined, "the call does not fit @"+f.Name)
	case len(w.callers) >= maxDepth:
		w.drop(w.mask, Endless, "calls nest more than 256 deep")
	}
	return w.mask != 0
}

// syncLanes orders the accesses of the wave's lanes, if all of them are here.
func (w *wave) syncLanes(*step) {
	if now := w.tick(); w.mask == w.live {
		for i := range w.clocks {
			w.clocks[i].Synced[w.number] = now
		}
	}
}

func (w *wave) fence(s *step) {
	w.syncLanes(s)
	if s.Ordering == "acquire" || strings.HasPrefix(s.Scope, "wavefront") || strings.HasPrefix(s.Scope, "singlethread") {
		return
	}
	w.WeakFences = w.WeakFences || strings.HasSuffix(s.Scope, "one-as") || s.Only != ""
	if s.Only != "local" {
		w.released[globalMemory] = w.clocks[globalMemory].Now
	}
	if s.Only != "global" {
		w.released[localMemory] = w.clocks[localMemory].Now
	}
}

func (w *wave) barrier(s *step) {
	if len(s.Args) > 0 && int16(w.arg(s, 0)[0].Bits[0]) != -1 {
		w.drop(w.mask, Unmodelled, "a named barrier is not modelled")
	}
	if w.syncLanes(s); w.pause != nil && (!w.pause(struct{}{}) || w.over) {
		w.live, w.mask = 0, 0
	}
}

func (w *wave) whereAmI(s *step) {
	out, name := w.out(s), s.Op.String()
	switch axis := int(name[len(name)-1]) - 'x'; s.Info().Meaning {
	case prog.MeansWorkItemID:
		for lane := range out[0].Bits {
			out[0].Bits[lane] = uint64(w.launch.ItemID(w.number, lane)[axis])
		}
	case prog.MeansGroupID:
		out[0].fill(uint64(w.group[axis]))
	case "wave.id":
		out[0].fill(uint64(w.number))
	case "dispatch.ptr":
		out[0].fill(abi.DispatchAddress)
	case "implicitarg.ptr":
		out[0].fill(w.launch.HiddenAddress())
	default:
		if out[0].fill(abi.KernargAddress); !w.frame.f.IsKernel() {
			out[0].poison = everyLane
		}
	}
	w.define(s, out)
}
