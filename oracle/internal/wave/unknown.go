package wave

import (
	"math/bits"
	"slices"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/code"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/meaning"
)

// A run that tracks keeps, beside each register and each byte, the bits that a pass is free to change: those of
// undefined values, of NaNs, of what a flag leaves open, and of memory that lanes race for. Each step is tracked before
// it is made. A bit that is called unknown may still be certain, but never the reverse.

// Undefined is no fault of the code: what it does next depends on bits that are unknown.
const Undefined FaultKind = "a choice that MIR leaves open"

const allBits = ^uint32(0)

func (w *wave) giveUp(reason string) { w.fail(Undefined, "%s", reason) }

func (w *wave) startTracking() {
	isLive := func(unit int) bool {
		return slices.ContainsFunc(w.routine.LiveIns, prog.Reg{First: uint16(unit), Count: 1}.Overlaps)
	}
	lanes := w.exec()
	unknown := w.newRegisters(func(unit int) vector {
		v := filled(allBits)
		for lane := range term.EachLane(lanes * uint64(bit(isLive(unit)))) {
			v[lane] = 0
		}
		return v
	})
	w.unknown = &unknown
	for i := range unknown.virtualScalars {
		unknown.virtualScalars[i] = allBits
	}
	for unit := range prog.UnitVCC + 2 {
		unknown.scalars[unit] = allBits * bit(!isLive(unit))
	}
	unknown.scalars[prog.UnitSCC] = bit(!isLive(prog.UnitSCC))
	for _, reg := range append(slices.Clone(w.routine.Resources), w.routine.StackPointer) {
		unknown.fill(code.Place{Reg: reg}, 0, 0)
	}
}

func (w *wave) track(in *code.Inst) {
	u, lanes := w.unknown, w.exec()
	if u.exec() != 0 {
		w.giveUp("EXEC is undefined")
	}
	if in.Unreachable && lanes != 0 {
		w.giveUp("no lane should come here")
	}
	// `undef` speaks of one operand, and the register may be live all the same. But then nothing is lost by forgetting it.
	for _, reg := range in.Undefined {
		u.fill(code.Place{Reg: reg}, allBits, lanes)
	}
	switch in.Kind {
	case code.Compute:
		w.trackCompute(in)
	case code.Memory:
		w.trackAccess(in.Access)
	case code.Copy:
		if in.Indexing != nil {
			w.requireKnown(in.Indexing.By, "its index")
		}
		w.trackCopy(in)
	case code.Undefine:
		for _, m := range in.Moves {
			u.fill(m.Dst, allBits, lanes)
		}
	case code.Route:
		for i := range in.Src {
			if isData := i == int(bit(in.Routing.Kind == code.Push)); !isData {
				w.requireKnown(in.Src[i].Reg, "its choice of lanes")
			}
		}
		w.route(in, u)
	case code.Matrix:
		u.fill(code.Place{Reg: in.Dst}, allBits, lanes)
	case code.Branch:
		w.trackBranch(in.Condition)
	case code.Call, code.Opaque:
		if in.Kind == code.Call {
			w.requireKnown(in.Src[0].Reg, "its callee")
			u.setScalar(in.Dst, 0)
		}
		w.seenUnknown = u.operands(in.Effect)
		for _, p := range in.Effect.Defs {
			if in.Kind == code.Opaque || w.object.MIR.Routines[w.uniform(&in.Src[0])] == nil {
				u.fill(p, allBits*bit(lanes == 0 || !in.Effect.Exact), lanes)
			}
		}
	case code.SetReg, code.IndexOn, code.Jump:
		w.requireKnown(in.Src[0].Reg, "its operand")
	case code.GetReg, code.GetPC, code.FrameAddress:
		u.setScalar(in.Dst, 0)
	default:
	}
}

// unknownIn reports whether a lane has an unknown bit in a register.
func (w *wave) unknownIn(reg prog.Reg, lane int) bool {
	for i := range reg.Count {
		if w.unknown.inLane(prog.Reg{First: reg.First + uint16(i), Count: 1}, lane) != 0 {
			return true
		}
	}
	return false
}

func (w *wave) requireKnown(reg prog.Reg, what string) {
	for lane := range term.EachLane(w.exec() | uint64(bit(!reg.IsVector()))) {
		if w.unknownIn(reg, lane) {
			w.giveUp(what + " is undefined")
		}
	}
}

func (w *wave) trackBranch(c code.Condition) {
	switch c {
	case code.IfSCC0, code.IfSCC1:
		w.requireKnown(prog.SCC(), "its condition")
	case code.IfVCCZ, code.IfVCCNZ:
		if vcc := w.target.VCC(); w.scalar(vcc)&^w.unknown.scalar(vcc) == 0 {
			w.requireKnown(vcc, "its condition")
		}
	default:
	}
}

func (w *wave) trackCopy(in *code.Inst) {
	w.copy(in, w.unknown)
	for _, m := range in.Moves {
		// Of a whole register that takes a half, the rest is undefined. So is a scalar that takes a vector from no lane.
		if m.Src.Half != 0 && m.Dst.Half == 0 {
			w.unknown.fill(code.Place{Reg: m.Dst.Reg, Half: code.High}, allBits, w.exec())
		} else if m.Src.Reg.IsVector() && w.exec() == 0 {
			w.unknown.fill(m.Dst, allBits, 0)
		}
	}
}

// openResults are the unknown bits of what an operation writes.
type openResults struct {
	results   [2]term.Column
	scc, exec uint64
	lanes     uint64
	form      *meaning.Form
}

func (w *wave) trackCompute(in *code.Inst) {
	var open [2]openResults
	for i := range in.ALU {
		open[i] = w.openResultsOf(&in.ALU[i])
	}
	u := w.unknown
	for i := range in.ALU {
		alu, o := &in.ALU[i], &open[i]
		if alu.Relative|w.indexed != 0 {
			w.giveUp("its registers are indexed")
		}
		if alu.Info().Meaning == prog.MeansWriteLane {
			o.lanes = w.target.AllLanes()
		}
		if o.form.NewExec.Valid() || alu.ToExec {
			u.setScalar(w.target.Exec(), o.exec)
		}
		for k := range o.results {
			u.write(alu.Defs[k].Reg, &o.results[k], o.lanes)
		}
		if o.form.NewSCC.Valid() {
			u.setScalar(prog.SCC(), o.scc)
		}
	}
}

func (w *wave) openResultsOf(alu *code.ALU) (o openResults) {
	u := w.unknown
	if form := w.formOf(alu); form.SCC.Valid() {
		form.Set(form.SCC).Fill(w.scalar(prog.SCC()))
		form.SetFree(form.SCC).Fill(u.scalar(prog.SCC()))
	}
	form, lanes := w.evaluate(alu)
	o.form, o.lanes = form, lanes
	for i := range alu.Args {
		free := form.SetFree(form.Sources[i])
		if u.read(free, &prog.Operand{Reg: alu.Args[i].Reg}, form.Sources[i].Width()); alu.Lanes != nil && i == w.routedSource(alu) {
			w.gather(free, *alu.Lanes)
		}
	}
	if form.Old.Valid() {
		if free := form.SetFree(form.Old); alu.Overwrites {
			free.Fill(^uint64(0) >> (64 - form.Old.Width()))
		} else {
			u.read(free, &alu.Defs[0], form.Old.Width())
		}
	}
	form.RunFree()
	free := func(t term.Term) (c term.Column) {
		if t.Valid() {
			c = *form.Free(t)
		}
		return c
	}
	o.results = [...]term.Column{free(form.Results[0]), free(form.Results[1])}
	if form.Results[0].Valid() {
		w.addLicences(alu, form, &o.results[0])
	}
	if o.scc, o.exec = free(form.NewSCC)[0], free(form.NewExec)[0]; alu.ToExec {
		o.exec = o.results[0][0]
	}
	return o
}

// addLicences makes a result unknown in the lanes where a pass may give another one.
func (w *wave) addLicences(alu *code.ALU, form *meaning.Form, free *term.Column) {
	info, result := alu.Info(), form.Value(form.Results[0])
	slot, all := info.Results[0], ^uint64(0)>>(64-form.Results[0].Width())
	if info.Unit == prog.Packed && info.Sources[0].IsFloat() && slot.Number == prog.Raw { // a mix that writes one half
		slot = prog.Slot{Number: prog.Floating, Bits: 16, Packed: true}
	}
	// Without IEEE mode an output modifier can take the place of a product, and it differs at the ends of the range.
	hasOmod := !prog.ModeOf(w.mode, w.target.CPU).IEEE || w.target.Has(prog.NoIEEEMode) && alu.Has(prog.NSZ)
	for lane := range free {
		nan, infinite, tiny := classify(result[lane], slot, alu.DstSel)
		open := nan || infinite && (alu.Has(prog.NInf) || hasOmod) || tiny && (alu.Has(prog.NSZ) || hasOmod)
		common := ^uint64(0)
		for i, source := range info.Sources {
			if !form.Has(form.Sources[i]) {
				continue
			}
			x, sel := form.Value(form.Sources[i])[lane], alu.Args[i].Sel
			if alu.Args[i].Mods&prog.OpSel != 0 {
				sel = prog.Word1
			}
			nan, infinite, _ := classify(x, source, sel)
			open, common = open || nan && alu.Has(prog.NNaN) || infinite && alu.Has(prog.NInf), common&x
		}
		switch {
		case !open && (!alu.Has(prog.Disjoint) || info.Meaning != "or" || common == 0):
		case slot.Number == prog.LaneMask:
			free[0] |= (1 << lane) & w.exec()
		default:
			free[lane] = all
		}
	}
}

// classify says what the floats in an operand are. Tiny ones are below twice the smallest normal number.
func classify(x uint64, slot prog.Slot, sel prog.Sel) (nan, infinite, tiny bool) {
	if !slot.IsFloat() {
		return false, false, false
	}
	width := int(slot.Bits)
	if slot.Packed {
		slot.Packed = false
		nan, infinite, tiny = classify(x>>width, slot, prog.Dword)
	} else if low, _ := sel.Field(); width == 16 {
		x >>= low
	}
	fraction := [...]int{10, 23, 52}[bits.Len(uint(width))-5]
	magnitude := x & (1<<(width-1) - 1)
	infinity := uint64(1)<<(width-1) - 1<<fraction
	return nan || magnitude > infinity, infinite || magnitude == infinity, tiny || magnitude < 2<<fraction
}
