package wave

import (
	"fmt"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/code"
	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/abi"
)

// returnAddress is where a function's caller is.
const returnAddress = 0x4400_1234_5670

const physicalVectors = prog.AllUnits - prog.UnitVGPR

// entryState is what a function must give back.
type entryState struct {
	scalars [prog.UnitVGPR]uint32
	vectors map[int]vector // those that do not hold their junk
	mode    uint32
}

func (r *run) newWave(number int, group [3]int, junk uint64) *wave {
	w := &wave{run: r, number: number, next: r.entry, in: &r.object.Insts[r.entry]}
	w.reset(junk)
	w.setScalar(prog.Reg{First: prog.UnitExec, Count: 2}, r.launch.Lanes(number))
	w.scratchAddress = abi.ScratchAddress + uint64(number+1)*abi.ScratchPerWave
	if r.descriptor == nil || r.target.Has(prog.ArchitectedScratch) || r.routine != nil && !r.routine.Framed {
		w.setScalar(flatScratch, w.scratchAddress)
	}
	// gfx12 has its place in the launch here, as has any processor under +architected-sgprs. No other code reads these.
	w.scalars[prog.UnitTTMP+7], w.scalars[prog.UnitTTMP+9] = uint32(group[1]|group[2]<<16), uint32(group[0])
	w.scalars[prog.UnitTTMP+8] = uint32(number << 25)
	if r.Open != nil {
		w.openWave()
	}
	if r.descriptor != nil {
		w.enterKernel(group)
	} else {
		w.enterFunction(group)
	}
	if r.routine != nil {
		w.enterMIR()
	}
	if r.descriptor == nil {
		w.noteEntry()
	}
	return w
}

func (w *wave) enterKernel(group [3]int) {
	d := w.descriptor
	if w.routine == nil {
		copy(w.scalars[:], d.SGPRsOnEntry(w.launch, w.arguments, w.target, group, w.number, w.scalars[:]))
	} else {
		abi.FillInputs(w.scalars[:], w.routine, w.launch, w.arguments, group, w.number)
	}
	if w.mode, w.stackEnd = d.Mode, uint64(d.ScratchBytes); d.DynamicStack || w.GrewStack {
		w.stackEnd = maxStack
	}
	if !d.HasScratch() {
		w.stackEnd = 0
	}
	if d.ItemDimensions() == 0 {
		return
	}
	if w.target.Has(prog.PackedItemIDs) {
		w.packItemIDs(prog.UnitVGPR, d.ItemDimensions())
		return
	}
	for axis := range d.ItemDimensions() {
		for lane := range term.Lanes {
			w.vector(prog.UnitVGPR + axis)[lane] = uint32(w.launch.ItemID(w.number, lane)[axis])
		}
	}
}

func (w *wave) packItemIDs(unit, dimensions int) {
	v := w.vector(unit)
	for lane := range v {
		id := w.launch.ItemID(w.number, lane)
		clear(id[dimensions:])
		v[lane] = uint32(id[0] | id[1]<<10 | id[2]<<20)
	}
}

func (w *wave) enterFunction(group [3]int) {
	launch := w.launch
	w.mode, w.stackStart, w.stackEnd = launch.Func.Mode.Register(), abi.FunctionStack, maxStack
	for i := range launch.Buffers {
		if launch.Buffers[i].Space == module.Private {
			w.private.Add(w.Buffers[i])
		}
	}
	if w.scalars[abi.StackPointer] = abi.FunctionStack; !w.target.Has(prog.FlatScratch) {
		resource := abi.ScratchResource(w.scratchAddress)
		copy(w.scalars[:], resource[:])
		w.scalars[abi.StackPointer] *= uint32(w.target.Wave)
	}
	w.setScalar(prog.SGPR(abi.DispatchPointer, 2), abi.DispatchAddress)
	w.setScalar(prog.SGPR(abi.HiddenPointer, 2), launch.HiddenAddress())
	w.setScalar(prog.SGPR(abi.ReturnAddress, 2), returnAddress)
	for axis, id := range group {
		w.scalars[abi.FirstGroupID+axis] = uint32(id)
	}
	w.packItemIDs(abi.ItemIDs, len(group))
	for i, dwords := range w.convention.Params {
		for k := range dwords {
			w.pass(&dwords[k], launch.Args[i])
		}
	}
}

func (w *wave) noteEntry() {
	w.onEntry = &entryState{w.scalars, map[int]vector{}, w.mode}
	for i, used := range w.used[:physicalVectors] {
		if used {
			w.onEntry.vectors[prog.UnitVGPR+i] = w.vectors[i]
		}
	}
	// LLVM's callers leave it to the callee to wait. Code that starts without any wait is taken to follow another rule.
	if w.in.Kind == code.Wait && !w.NoWaits && w.Open == nil {
		w.callersLoads = [code.Counters]bool{code.Loads: true, code.LDSAccesses: true, code.ScalarLoads: true}
	}
}

// pass puts a dword of an argument in its place, around which the junk stays.
func (w *wave) pass(d *abi.Dword, parts []term.Column) {
	for lane := range term.EachLane(w.launch.Exec) {
		var place *uint32
		switch {
		case d.Unit < 0 && w.Open != nil: // The stack holds arbitrary values already.
			return
		case d.Unit < 0:
			place = &w.stackDword(abi.FunctionStack + uint64(d.Stack))[lane]
		case d.Unit < prog.UnitVGPR:
			place = &w.scalars[d.Unit]
		default:
			place = &w.vector(d.Unit)[lane]
		}
		for _, p := range d.Pieces {
			mask := uint32(uint64(1)<<p.Bits-1) << p.At
			*place = *place&^mask | uint32(parts[p.Part][lane]>>p.From)<<p.At&mask
		}
		*place = d.Extend(*place)
	}
}

// returned takes a function's result, and holds it to the convention.
func (w *wave) returned() {
	w.ended, w.Return = true, make([]term.Column, len(w.launch.Func.Result.Type.Parts))
	for i, d := range w.convention.Result {
		for lane, x := range w.vector(d.Unit) {
			for _, p := range d.Pieces {
				w.Return[p.Part][lane] |= uint64(x) >> p.At & (1<<p.Bits - 1) << p.From
			}
			if w.Unextended |= uint64(bit(d.Extend(x) != x)) << lane; i == 0 {
				w.Registers[lane] = uint64(x)
			}
		}
	}
	if w.checkNothingPending(); w.NoConvention || w.routine != nil && !w.routine.Framed {
		return
	}
	if w.exec() != w.launch.Exec {
		w.fail(BrokenCall, "EXEC is %#x on return, and was %#x", w.exec(), w.launch.Exec)
	}
	if prog.ModeOf(w.mode, w.target.CPU) != prog.ModeOf(w.onEntry.mode, w.target.CPU) {
		w.fail(BrokenCall, "MODE is %#x on return, and was %#x", w.mode, w.onEntry.mode)
	}
	for unit := range prog.SGPRs {
		if w.scalars[unit] != w.onEntry.scalars[unit] && w.convention.Preserves(unit, w.target) {
			w.fail(BrokenCall, "s%d is not what it was on entry", unit)
		}
	}
	for i, used := range w.used[:physicalVectors] {
		if used {
			w.checkPreserved(prog.UnitVGPR + i)
		}
	}
}

// checkPreserved holds a vector register to what it was: in every lane if the callee saves it, and else in those that
// did not make the call.
func (w *wave) checkPreserved(unit int) {
	lanes := w.target.AllLanes()
	if !w.convention.Preserves(unit, w.target) {
		if lanes &^= w.launch.Exec; unit >= prog.UnitAGPR || w.writesLanes { // The convention promises inactive lanes for VGPRs alone.
			return
		}
	}
	if lanes == 0 {
		return
	}
	before, set := w.onEntry.vectors[unit]
	if !set {
		before = junkVector(w.junk, unit)
	}
	for lane := range term.EachLane(lanes) {
		if w.vector(unit)[lane] != before[lane] {
			w.fail(BrokenCall, "%s is not what it was on entry in lane %d", registerName(unit), lane)
			return
		}
	}
}

func registerName(unit int) string {
	switch {
	case unit >= prog.UnitAGPR:
		return fmt.Sprintf("a%d", unit-prog.UnitAGPR)
	case unit >= prog.UnitVGPR:
		return fmt.Sprintf("v%d", unit-prog.UnitVGPR)
	case unit < prog.SGPRs:
		return fmt.Sprintf("s%d", unit)
	}
	return prog.Reg{First: uint16(unit), Count: 1}.String()[1:]
}
