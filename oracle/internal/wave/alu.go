package wave

import (
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/code"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/meaning"
	"github.com/difftest/difftest/oracle/internal/route"
)

// cachedForm is the form that an operation last ran as.
type cachedForm struct {
	*meaning.Form
	mode     uint32
	hardware meaning.Hardware
}

func (w *wave) formOf(alu *code.ALU) *meaning.Form {
	if c := w.cached[alu]; c != nil && c.mode == w.mode && c.hardware == w.Hardware {
		return c.Form
	}
	key := meaning.Key{
		Op: alu.Op, Flags: alu.Flags & (prog.Clamp | prog.DeadSCC), Target: w.target, Mode: prog.ModeOf(w.mode, w.target.CPU), Hardware: w.Hardware,
		Enc: alu.Enc, Omod: alu.Omod, DstSel: alu.DstSel, DstUnused: alu.DstUnused,
	}
	for i, o := range alu.Args {
		key.Mods[i], key.Sels[i] = o.Mods, o.Sel
	}
	if alu.Info().Is(prog.WritesSCC) && w.routine == nil && w.sccIsDead() {
		key.Flags |= prog.DeadSCC
	}
	c := &cachedForm{w.forms.Get(key), w.mode, w.Hardware}
	w.cached[alu] = c
	return c.Form
}

// sccIsDead reports whether SCC is sure not to be read after the present instruction, going by its straight line.
func (w *wave) sccIsDead() bool {
	for _, in := range w.object.Insts[w.next:] {
		switch {
		case in.Kind == code.End || in.Kind == code.Jump:
			return true
		case in.Kind == code.Branch && in.Condition <= code.IfSCC1:
			return false
		case in.Kind == code.Compute && in.ALU[0].Info().Is(prog.ReadsSCC|prog.WritesSCC):
			return !in.ALU[0].Info().Is(prog.ReadsSCC)
		}
	}
	return true
}

func (w *wave) compute(in *code.Inst) {
	first := &in.ALU[0]
	if first.Info().Unit == prog.SALU && !first.Defs[0].Reg.IsVector() { // Early MIR may run one in each lane.
		w.computeScalar(first)
		return
	}
	form, lanes := w.evaluate(first)
	if len(in.ALU) == 1 {
		w.commit(first, form, form.Value(form.Results[0]), lanes)
		return
	}
	// Both halves read before either writes, and they may share one form.
	result := *form.Value(form.Results[0])
	second := &in.ALU[1]
	form, _ = w.evaluate(second)
	other := *form.Value(form.Results[0])
	if first.Defs[0] == second.Defs[0] && first.DstSel != second.DstSel { // the two halves of one register
		low, _ := first.DstSel.Field()
		for lane := range other {
			other[lane] = other[lane]&^(0xffff<<low) | result[lane]&(0xffff<<low)
		}
	}
	w.write(first.Defs[0].Reg, &result, lanes)
	w.write(second.Defs[0].Reg, &other, lanes)
}

// moved returns a register as indexing by M0 moves it. The hardware reads register 0 in place of one out of range.
func (w *wave) moved(alu *code.ALU, reg prog.Reg, operand code.Indexed) (moved prog.Reg, inRange bool) {
	if alu.Relative|w.indexed == 0 {
		return reg, true
	}
	by, first, end := w.scalars[prog.UnitM0], 0, prog.SGPRs
	if reg.IsVector() {
		first, end = prog.UnitVGPR, prog.UnitAGPR
	}
	switch {
	case reg.IsVirtual():
		return reg, true
	case alu.Relative&operand != 0:
	case w.indexed&operand != 0 && reg.IsVector():
		by &= 0xff
	default:
		return reg, true
	}
	if w.descriptor != nil && reg.IsVector() {
		end = min(end, first+w.descriptor.VGPRs)
	}
	if back := int(int32(by)); back < 0 && int(reg.First)+back >= first {
		w.fail(Unmodelled, "no source says whether a negative index in M0 wraps round")
	}
	if reg.End()+int(by) > end {
		return prog.Reg{First: uint16(first), Count: reg.Count}, false
	}
	reg.First += uint16(by)
	return reg, true
}

func (w *wave) computeScalar(alu *code.ALU) {
	form := w.formOf(alu)
	for i := range alu.Args {
		o := alu.Args[i]
		o.Reg, _ = w.moved(alu, o.Reg, code.IndexedSource<<i)
		form.Set(form.Sources[i])[0] = w.uniform(&o) & (^uint64(0) >> (64 - form.Sources[i].Width()))
	}
	exec := prog.Reg{First: prog.UnitExec, Count: 2}
	for _, input := range [...]struct {
		v   term.Term
		reg prog.Reg
	}{{form.Old, alu.Defs[0].Reg}, {form.SCC, prog.SCC()}, {form.Exec, exec}} {
		if input.v.Valid() {
			form.Set(input.v)[0] = w.scalar(input.reg)
		}
	}
	form.RunFirst()
	result, inRange := w.moved(alu, alu.Defs[0].Reg, code.IndexedResult)
	if form.NewExec.Valid() {
		w.setScalar(exec, form.Value(form.NewExec)[0])
	}
	if form.Results[0].Valid() && inRange {
		w.setScalar(result, form.Value(form.Results[0])[0])
	}
	if form.NewSCC.Valid() {
		w.setScalar(prog.SCC(), form.Value(form.NewSCC)[0])
	}
	if form.Doubt.Valid() {
		w.doubt(-form.Value(form.Doubt)[0], form.DoubtReason)
	}
}

// evaluate runs a vector operation, and returns the lanes that it writes.
func (w *wave) evaluate(alu *code.ALU) (form *meaning.Form, lanes uint64) {
	form, lanes = w.formOf(alu), w.exec()
	for i := range alu.Args {
		o, column := alu.Args[i], form.Set(form.Sources[i])
		o.Reg, _ = w.moved(alu, o.Reg, code.IndexedSource<<i)
		if w.read(column, &o, form.Sources[i].Width()); alu.Lanes != nil && i == w.routedSource(alu) {
			lanes = w.gather(column, *alu.Lanes)
		}
	}
	if form.Old.Valid() {
		w.read(form.Set(form.Old), &alu.Defs[0], form.Old.Width())
	}
	if form.Exec.Valid() {
		form.Set(form.Exec).Fill(lanes)
	}
	if form.Run(); form.Doubt.Valid() {
		w.doubt(form.Value(form.Doubt).Ballot()&lanes, form.DoubtReason)
	}
	return form, lanes
}

// routedSource returns the source on which DPP acts. The hardware swaps the sources of a reversed integer opcode first,
// except that gfx11 no longer does for shifts. The manuals do not say so; LLVM's pull request 216835 has the measurements.
func (w *wave) routedSource(alu *code.ALU) int {
	info := alu.Info()
	return int(bit(info.Is(prog.Reversed) && (info.Meaning == "sub" || !w.target.Has(prog.True16))))
}

func (w *wave) commit(alu *code.ALU, form *meaning.Form, result *term.Column, lanes uint64) {
	if alu.Info().Meaning == prog.MeansWriteLane {
		lanes = w.target.AllLanes()
	}
	if reg, inRange := w.moved(alu, alu.Defs[0].Reg, code.IndexedResult); inRange {
		w.write(reg, result, lanes)
	}
	if form.Results[1].Valid() {
		w.write(alu.Defs[1].Reg, form.Value(form.Results[1]), lanes)
	}
	if alu.ToExec {
		w.setScalar(w.target.Exec(), result[0])
	}
}

// gather gives each lane of a column what a routing brings it, and returns the active lanes that got something.
func (w *wave) gather(column *term.Column, routing code.Routing) uint64 {
	table, known := route.Of(routing, w.exec(), int(w.target.Wave))
	if !known {
		w.fail(Unmodelled, "its pattern of lanes is not modelled")
	}
	return w.gatherBy(column, &table)
}

func (w *wave) gatherBy(column *term.Column, table *route.Table) uint64 {
	own, lanes := *column, w.exec()
	for lane, from := range table {
		if column[lane] = 0; from >= 0 {
			column[lane] = own[from]
		} else if from == route.Keep {
			lanes &^= 1 << lane
		}
	}
	return lanes
}

// route moves the values of a register file across lanes.
func (w *wave) route(in *code.Inst, file *registers) {
	var column term.Column
	routing := in.Routing
	if routing.Kind == code.Push {
		w.read(&column, &in.Src[0], 32)
		table := route.Push(&column, routing.Control, w.exec(), w.target)
		file.read(&column, &in.Src[1], 32)
		file.write(in.Dst, &column, w.gatherBy(&column, &table))
		return
	}
	if file.read(&column, &in.Src[0], 32); len(in.Src) == 3 {
		routing.Control = uint64(uint32(w.uniform(&in.Src[1]))) | w.uniform(&in.Src[2])<<32
	}
	if routing.Kind != code.PermLane64 || w.target.Wave == 64 {
		file.write(in.Dst, &column, w.gather(&column, routing))
	}
}

// matrix stands in for MFMA and WMMA, as the IR machine does.
func (w *wave) matrix(in *code.Inst) {
	dword := func(o *prog.Operand, i, lane int) uint32 {
		if !o.Reg.IsVector() {
			return uint32(w.uniform(o))
		}
		return w.vector(int(o.Reg.First) + i%int(o.Reg.Count))[lane]
	}
	results := make([]uint32, in.Dst.Count)
	for lane := range term.EachLane(w.exec()) {
		var seed uint64
		for k := range in.Src[:2] {
			for i := range max(int(in.Src[k].Reg.Count), 1) {
				seed = route.Opaque(seed, dword(&in.Src[k], i, lane))
			}
		}
		for i := range results {
			results[i] = route.OpaqueResult(seed, i, dword(&in.Src[2], i, lane))
		}
		for i, x := range results {
			w.vector(int(in.Dst.First) + i)[lane] = x
		}
	}
}
