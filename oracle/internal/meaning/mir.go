package meaning

import (
	"slices"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/term"
)

func (r *Run) runMIR(in *prog.Inst) {
	info := in.Info()
	switch {
	case info.Does(prog.ReachesScratch):
		r.scratch(in)
	case info.Space != 0:
		r.access(in)
	case semantics[in.Op] == nil:
		r.runStructural(in)
	case info.Unit == prog.Packed && info.Results[0].Packed:
		r.runPacked(in)
	default:
		r.runALU(in)
	}
}

func (r *Run) runALU(in *prog.Inst) {
	s := r.begin(in)
	info := s.info
	if in.DPP.On {
		s.route()
	}
	for i, slot := range info.Sources {
		if i == 1 && r.Open && isMaxWithItself(in) {
			s.push(s.src[0], slot.IsFloat())
		} else {
			s.push(s.source(i), slot.IsFloat())
		}
	}
	if info.Is(prog.ReadsSCC) {
		s.push(r.readWord(prog.Register(prog.SCC()), false), false)
	}
	if info.Is(prog.ReadsDst) {
		s.old = r.unspecified(r.g.Bool(!declaresReadOfResult(in)), r.readWord(in.Defs[0], false))
	}
	if len(info.Results) > 0 {
		s.width, s.floatResult = int(info.Results[0].Bits), info.Results[0].IsFloat()
	}
	d := s.finish()

	// Both results are worked out first, as the one may overwrite EXEC.
	second := s.second
	if len(info.Results) == 2 && info.Results[1].Number == prog.LaneMask {
		second = r.ballot(second)
	}
	isCompare := len(info.Results) == 0 || info.Results[0].Number == prog.LaneMask
	switch {
	case isCompare && info.Unit == prog.SALU:
		second = d
	case isCompare:
		d = r.ballot(d)
	case !second.Valid() && info.Is(prog.WritesSCC):
		second = d.NonZero()
	}
	s.writeResults(d, second, isCompare)
}

// isMaxWithItself recognises how clamp is written. Two uses of undefined bits give it no result that one does not, and are harder to search.
func isMaxWithItself(in *prog.Inst) bool {
	a, b := in.Args[0], in.Args[1]
	a.Marks, b.Marks = a.Marks&prog.MarkUndef, b.Marks&prog.MarkUndef
	return in.Info().Meaning == "fmax" && a == b && !in.DPP.On
}

// declaresReadOfResult reports whether an implicit operand keeps the old destination alive. Without one, no rewrite has to.
func declaresReadOfResult(in *prog.Inst) bool {
	def := in.Defs[0]
	return slices.ContainsFunc(in.Extra, func(o prog.Operand) bool {
		same := o.Kind == prog.Virtual && o.ID == def.ID || o.Kind == prog.Physical && o.Reg.Overlaps(def.Reg)
		return o.Kind == def.Kind && same && o.Marks&(prog.MarkDef|prog.MarkUndef) == 0
	})
}

// finish computes the result, with its output modifiers.
func (s *state) finish() term.Term {
	d := s.apply()
	if s.floatResult {
		d = s.modifyOutput(d)
	}
	if s.in.Has(prog.Clamp) && !s.clamped {
		s.doubt(s.g.Bool(true), "clamp on an opcode for which the manuals do not define it")
	}
	return d
}

func (s *state) writeResults(d, second term.Term, isCompare bool) {
	in, info := s.in, s.info
	if len(info.Results) > 0 {
		float := 0
		if s.floatResult && in.DstSel == prog.Dword {
			float = s.width
		}
		if !isCompare {
			d = s.placed(d)
		}
		if in.DPP.On {
			d = s.whereWritten(d, isCompare)
		}
		s.define(in.Defs[0], d, float, info.Meaning == prog.MeansWriteLane)
	}
	if len(info.Results) == 2 {
		s.define(in.Defs[1], second, 0, false)
	}
	if info.Is(prog.WritesSCC) {
		s.define(prog.Register(prog.SCC()), second, 0, false)
	}
	if isCompare && info.Is(prog.WritesExec) {
		s.define(prog.Register(s.f.Target.Exec()), d, 0, false)
	}
}

func (r *Run) define(o prog.Operand, bits term.Term, float int, allLanes bool) {
	r.writeWord(o, bits, allLanes)
	r.Values = append(r.Values, Value{Inst: r.at, Def: o, Element: -1, Bits: bits, Poison: r.no, Float: float})
}

// runPacked applies the semantic function to each half.
func (r *Run) runPacked(in *prog.Inst) {
	var words [3]term.Term
	var halves [2]term.Term
	s := r.begin(in)
	for i := range s.info.Sources {
		words[i] = s.raw(i)
	}
	for half := range halves {
		s = r.begin(in)
		s.width, s.floatResult = int(s.info.Results[0].Bits), s.info.Results[0].IsFloat()
		for i, slot := range s.info.Sources {
			s.push(s.packedHalf(words[i], i, half), slot.IsFloat())
		}
		halves[half] = s.finish()
	}
	r.define(in.Defs[0], halves[1].Concat(halves[0]), 0, false)
}

// runStructural runs the instructions that compute nothing.
func (r *Run) runStructural(in *prog.Inst) {
	switch in.Info().Meaning {
	case prog.MeansImplicitDef:
		for i := range r.f.Dwords(in.Defs[0]) {
			r.writeDword(in.Defs[0], i, cell{undefined: true}, true)
		}
	case prog.MeansCopy, prog.MeansRegSequence, prog.MeansInsertSubreg:
		r.assemble(in)
	case prog.MeansObserve:
		for i, o := range in.Args {
			r.observeOperand(i, o)
		}
		if r.LanesVary && in.Returns() {
			r.ExitExec = r.exec()
		}
		if in.Ends() {
			r.observeMemory()
		}
	case prog.MeansBranch:
		r.branch(in)
	case prog.MeansLabel:
		r.join()
	case prog.MeansExport, prog.MeansExportDone:
		r.export(in)
	default:
		r.refuse("no meaning for " + in.Op.String())
	}
}

// assemble copies each source to its place in the destination. What no source covers is undefined.
func (r *Run) assemble(in *prog.Inst) {
	def := in.Defs[0]
	var buffer [4]cell
	cells := buffer[:0]
	for range r.f.Dwords(def) {
		cells = append(cells, cell{undefined: true})
	}
	for _, o := range in.Args {
		switch n := r.f.Dwords(o); {
		case o.Reg == prog.SCC() || def.Reg == prog.SCC():
			r.refuse("a copy to or from SCC")
		case r.f.IsVector(o) && !r.f.IsVector(def):
			r.refuse("a copy from a VGPR to an SGPR")
		case o.Kind == prog.Frame && len(cells) == 1: // x & -1 can become that.
			cells[0] = cell{bits: r.stackAddress(int(o.ID))}
		case o.Place.Half != 0 && int(o.Place.First) < len(cells):
			cells[o.Place.First] = r.withHalf(cells[o.Place.First], r.peek(o, 0, false), o.Place.Half)
		case r.f.IsHalf(o) && !r.f.IsHalf(def) && len(cells) == 1:
			cells[0] = r.withHalf(cells[0], r.peek(o, 0, false), prog.LowHalf)
		case n == 0 || int(o.Place.First)+n > len(cells):
			r.refuse("a copy of something that is not a register of the same size")
		default:
			for i := range n {
				cells[int(o.Place.First)+i] = r.peek(o, i, false)
			}
		}
	}
	if len(cells) == 2 && !cells[0].undefined && !cells[1].undefined {
		r.define(def, cells[1].bits.Concat(cells[0].bits), 0, false)
		return
	}
	for i, c := range cells {
		r.writeDword(def, i, c, false)
		if !c.undefined {
			v := Value{Inst: r.at, Def: def, Element: i, Bits: c.bits, Poison: r.no}
			if len(cells) == 1 {
				v.Element = -1
			}
			r.Values = append(r.Values, v)
		}
	}
}

// lanesSeen is where a vector value is observed.
func (r *Run) lanesSeen() term.Term {
	if r.LanesVary {
		return r.isActive()
	}
	return r.g.Bool(true)
}

func (r *Run) observeOperand(index int, o prog.Operand) {
	when := r.g.Bool(true)
	if r.f.IsVector(o) {
		when = r.lanesSeen()
	}
	if !o.IsReg() {
		r.observe(index, r.constant32(o), r.no, when)
		return
	}
	if r.f.IsHalf(o) {
		r.observe(index, r.readDword(o, 0, false).Trunc(16), r.no, when)
		return
	}
	for i := range r.f.Dwords(o) {
		r.observe(index, r.readDword(o, i, false), r.no, when)
	}
	if r.f.Dwords(o) == 2 {
		pair := r.Observations[len(r.Observations)-2:]
		pair[0].Whole = pair[1].Bits.Concat(pair[0].Bits)
		pair[1].Whole = pair[0].Whole
	}
}
