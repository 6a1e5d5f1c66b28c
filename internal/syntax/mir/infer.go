package mir

import (
	"hash/crc32"
	"iter"
	"slices"

	"github.com/difftest/difftest/internal/prog"
)

// This file makes a whole function of a fragment.

// complete reports whether it had to guess what the function observes.
func (r *reader) complete() (guessed bool) {
	f := r.f
	r.inferClasses()
	switch {
	case !r.tracksLiveness:
		r.addPhysicalInputs(func(prog.Reg) bool { return true })
		r.addVirtualInputs()
	case r.blocks > 1 || r.frameReg.Count != 0:
		r.addPhysicalInputs(func(reg prog.Reg) bool { return r.blocks > 1 && reg != prog.SCC() || reg == r.frameReg })
	}
	// Lit tests often end in a bare S_ENDPGM and mean their last results. llc's output means what it says.
	guessed = !slices.ContainsFunc(f.Insts, func(in prog.Inst) bool {
		return in.Info().Is(prog.Observes) && (len(in.Args) > 0 || r.fromLLC) || in.Info().Meaning == prog.MeansStoreDwords
	})
	if guessed {
		r.observeResults()
	}
	r.gapBudget = r.regs.restoreNumbers(f, r.gapBudget)
	f.Allocated = len(f.Values) == 0
	return guessed
}

// operandsOf yields every operand of f, each instruction's results last.
func operandsOf(f *prog.Func) iter.Seq2[*prog.Operand, bool] {
	return func(yield func(o *prog.Operand, isDef bool) bool) {
		for i := range f.Insts {
			in := &f.Insts[i]
			for n, list := range [...][]prog.Operand{in.Args, in.Extra, in.Defs[:]} {
				for j := range list {
					if o := &list[j]; o.IsReg() && !yield(o, n == 2 || o.Marks&prog.MarkDef != 0) {
						return
					}
				}
			}
		}
	}
}

// need is what the uses and definitions of a register say about its class.
type need struct {
	dwords               int
	vector, scalar, mask bool
}

func (n need) class(t prog.Target) prog.Class {
	switch {
	case n.mask && t.Wave == 32 && n.dwords == 1:
		return prog.SReg32XM0XExec
	case n.mask && n.dwords == 2:
		return prog.SReg64XExec
	case n.scalar && n.dwords <= 2:
		return [...]prog.Class{prog.SReg32XM0, prog.SReg32XM0, prog.SReg64}[n.dwords]
	case n.scalar:
		return prog.SGPR128
	}
	return [...]prog.Class{prog.VGPR32, prog.VGPR32, prog.VReg64, prog.VReg96, prog.VReg128}[min(n.dwords, 4)]
}

func (r *reader) inferClasses() {
	f := r.f
	if !slices.ContainsFunc(f.Values, func(v prog.Value) bool { return v.Class == 0 }) {
		return
	}
	needs := make([]need, len(f.Values))
	of := func(o *prog.Operand) need {
		if o.Kind == prog.Virtual && f.Values[o.ID].Class == 0 {
			n := needs[o.ID]
			if o.Sub.Count != 0 {
				n.dwords = int(o.Sub.Count)
			}
			return n
		}
		return need{dwords: f.Dwords(*o), vector: f.IsVector(*o), scalar: o.IsReg() && !f.IsVector(*o)}
	}
	note := func(o *prog.Operand, n need) {
		if o.Kind == prog.Virtual {
			old := &needs[o.ID]
			old.dwords = max(old.dwords, n.dwords, int(o.Sub.First+o.Sub.Count))
			old.vector, old.scalar, old.mask = old.vector || n.vector, old.scalar || n.scalar && !old.vector, old.mask || n.mask
		}
	}
	for i := range f.Insts {
		noteSlots(f, &f.Insts[i], note)
	}
	// A copy's source learns from its result, and then the other way round.
	for _, in := range slices.Backward(f.Insts) {
		for i := range in.Args {
			if in.Info().Unit == prog.Pseudo {
				n := need{dwords: int(in.Args[i].Place.Count), scalar: of(&in.Defs[0]).scalar}
				if n.dwords == 0 {
					n.dwords = of(&in.Defs[0]).dwords
				}
				note(&in.Args[i], n)
			}
		}
	}
	for i := range f.Insts {
		for in, j := &f.Insts[i], 0; j < len(in.Args) && in.Info().Unit == prog.Pseudo; j++ {
			n, place := of(&in.Args[j]), in.Args[j].Place
			note(&in.Defs[0], need{dwords: max(n.dwords, int(place.First+place.Count)), vector: n.vector, scalar: n.scalar && len(in.Args) == 1})
		}
	}
	for o := range operandsOf(f) {
		if o.Kind == prog.Virtual && f.Values[o.ID].Class == 0 {
			f.Values[o.ID].Class = needs[o.ID].class(f.Target).On(f.Target)
		}
	}
}

func noteSlots(f *prog.Func, in *prog.Inst, note func(*prog.Operand, need)) {
	info := in.Info()
	if info.Unit == prog.Pseudo {
		return
	}
	needOf := func(slot prog.Slot, vector bool) need {
		mask := slot.Number == prog.LaneMask
		scalar := mask || info.Unit == prog.SALU || slot.Role == prog.ScalarOnly
		return need{dwords: slot.Dwords(f.Target), vector: vector && !scalar, scalar: scalar, mask: mask}
	}
	for i, slot := range info.Results {
		note(&in.Defs[i], needOf(slot, true))
	}
	for i, slot := range info.Sources {
		note(&in.Args[i], needOf(slot, slot.Role != prog.Any || in.Enc == prog.E32 && i == 1))
	}
}

// units is a set of physical register units.
type units [prog.Units]bool

func (u *units) of(r prog.Reg) []bool { return u[r.First:r.End()] }

func (u *units) set(r prog.Reg, to bool) {
	for i := range u.of(r) {
		u[int(r.First)+i] = to
	}
}

// addPhysicalInputs makes live-ins of the allowed registers that are read before they are written.
func (r *reader) addPhysicalInputs(allowed func(prog.Reg) bool) {
	f := r.f
	var known units
	for _, reg := range f.LiveIns {
		known.set(reg, true)
	}
	read := func(reg prog.Reg) {
		if slices.Contains(known.of(reg), false) && !f.IsReserved(reg) && allowed(reg) {
			f.LiveIns = append(f.LiveIns, reg)
			known.set(reg, true)
		}
	}
	for i := range f.Insts {
		in := &f.Insts[i]
		if in.Info().Is(prog.ReadsSCC) {
			read(prog.SCC())
		}
		for o, isDef := range operandsOf(&prog.Func{Insts: f.Insts[i : i+1]}) {
			if o.Kind == prog.Physical && isDef {
				known.set(o.Reg, true)
			} else if o.Kind == prog.Physical && o.Marks&prog.MarkUndef == 0 {
				read(o.Reg)
			}
		}
		known[prog.UnitSCC] = known[prog.UnitSCC] || in.Info().Is(prog.WritesSCC)
	}
}

// addVirtualInputs copies a spare physical register into each virtual one that is read before it is written.
func (r *reader) addVirtualInputs() {
	f := r.f
	var taken units
	for _, reg := range append([]prog.Reg{f.ScratchRsrc, f.StackPtr}, f.LiveIns...) {
		taken.set(reg, true)
	}
	var inputs []int32
	seen := make([]bool, len(f.Values))
	for o, isDef := range operandsOf(f) {
		switch undef := o.Marks&prog.MarkUndef != 0; {
		case o.Kind == prog.Physical:
			taken.set(o.Reg, true)
		case seen[o.ID] || undef && !isDef:
		default:
			if seen[o.ID] = true; !isDef || o.Sub.Count != 0 && !undef {
				inputs = append(inputs, o.ID)
			}
		}
	}
	var copies []prog.Inst
	for _, id := range inputs {
		// The register follows from the name, so that a fragment and its rewritten twin get the same inputs.
		hint := r.regs.numbers[id]
		if hint < 0 {
			hint = int(crc32.ChecksumIEEE([]byte(f.Values[id].Name)) >> 1)
		}
		reg, found := spareRegister(&taken, f.Values[id].Class, hint)
		if !found {
			break // Validate reports the rest as undefined
		}
		f.LiveIns = append(f.LiveIns, reg)
		copies = append(copies, prog.Inst{
			Op: prog.MustOp("COPY"), Line: f.Insts[0].Line,
			Defs: [2]prog.Operand{{Kind: prog.Virtual, ID: id}}, Args: r.opts.Arena.Operands(prog.Register(reg)),
		})
	}
	f.Insts = slices.Insert(f.Insts, 0, copies...)
}

// spareRegister takes a free register of the class. Each hint has four units to
// itself, so that registers of different sizes seldom compete.
func spareRegister(taken *units, class prog.Class, hint int) (prog.Reg, bool) {
	const stride, usableSGPRs = 4, 96
	base, count, size := 0, usableSGPRs, class.Dwords()
	if class.IsVector() {
		base, count = prog.UnitVGPR, prog.UnitAGPR-prog.UnitVGPR
	}
	for try := range count {
		first := (hint%count*stride + try) % count
		reg := prog.Reg{First: uint16(base + first), Count: uint8(size)}
		if first+size <= count && (first%stride == 0 || size <= 2 && first%size == 0) && !slices.Contains(taken.of(reg), true) {
			taken.set(reg, true)
			return reg, true
		}
	}
	return prog.Reg{}, false
}

// observeResults ends the function by observing each result that nothing reads.
func (r *reader) observeResults() {
	f := r.f
	var results []prog.Operand
	var covered units // read or written by a later instruction
	used := make([]bool, len(f.Values))
	for i, in := range slices.Backward(f.Insts) {
		info := in.Info()
		if info.Is(prog.WritesSCC) && len(info.Results) == 0 && !in.Has(prog.DeadSCC) && !covered[prog.UnitSCC] {
			results = append(results, prog.Register(prog.SCC()))
		}
		covered[prog.UnitSCC] = covered[prog.UnitSCC] || info.Is(prog.WritesSCC|prog.ReadsSCC)
		for _, d := range slices.Backward(in.Defs[:len(info.Results)]) {
			unread := d.Kind == prog.Virtual && !used[d.ID] || d.Kind == prog.Physical && !slices.Contains(covered.of(d.Reg), true)
			if unread && d.Marks&prog.MarkDead == 0 && d.Reg.First != prog.UnitNull && d.Reg != prog.Null64() {
				results = append(results, prog.Operand{Kind: d.Kind, ID: d.ID, Reg: d.Reg})
			}
		}
		for o := range operandsOf(&prog.Func{Insts: f.Insts[i : i+1]}) {
			if covered.set(o.Reg, true); o.Kind == prog.Virtual {
				used[o.ID] = true
			}
		}
	}
	slices.Reverse(results)
	var end prog.Inst
	f.Insts, end = splitEnd(f)
	if end.Op == 0 {
		end.Op, end.Line = prog.MustOp("S_ENDPGM"), int32(r.line-1)
	}
	end.Args = r.opts.Arena.Operands(results...)
	f.Insts = append(f.Insts, end)
}
