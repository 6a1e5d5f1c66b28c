package prog

import "slices"

// Flow is the data flow of a function: which instruction feeds which. The zero
// value is ready to use, and reuses its memory from one Analyze to the next.
type Flow struct {
	// Live says whether an instruction observes, or feeds one that does.
	Live []bool
	// Shape hashes an instruction by itself: opcode, flags, modifiers and
	// constants, but not which registers it names.
	Shape []uint64
	// Hash hashes an instruction with everything that feeds it. Names, dead
	// code, register classes and kill marks play no part.
	Hash []uint64
	// Observed hashes the observing instructions, in order. A rewrite that
	// keeps it has changed nothing.
	Observed uint64
	// LanesVary is set if a VGPR's inactive lanes can be seen, so that a write
	// leaves part of the old value live.
	LanesVary bool

	f        *Func
	feeds    []int32 // of all instructions, one after the other
	feedsEnd []int32
	virtual  []int32      // the last definition of each value, plus one
	physical [Units]int32 // the same for each unit
	hash     uint64
	// stored and branch are the last store, and the branch that may skip the instruction in hand, plus one.
	stored, branch int32
}

// Feeds returns the instructions whose results instruction i reads.
func (fl *Flow) Feeds(i int) []int32 { return fl.feeds[fl.feedsEnd[i]:fl.feedsEnd[i+1]] }

// Analyze computes the flow of f.
func (fl *Flow) Analyze(f *Func) {
	n := len(f.Insts)
	fl.f, fl.Observed, fl.LanesVary, fl.stored, fl.branch = f, 0, false, 0, 0
	fl.Live, fl.Shape, fl.Hash = zeroed(fl.Live, n), zeroed(fl.Shape, n), zeroed(fl.Hash, n)
	fl.virtual = zeroed(fl.virtual, len(f.Values))
	fl.feeds, fl.feedsEnd = fl.feeds[:0], append(fl.feedsEnd[:0], 0)
	if f.Lang == MIR {
		clear(fl.physical[:])
		for i := range f.Insts {
			fl.LanesVary = fl.LanesVary || f.Insts[i].WritesExec() || f.Insts[i].Info().Is(CrossLane)
		}
	}
	for i := range f.Insts {
		fl.visit(i)
	}
	for i := n - 1; i >= 0; i-- {
		if fl.Live[i] {
			for _, source := range fl.Feeds(i) {
				fl.Live[source] = true
			}
		}
	}
}

// WritesExec reports whether a MIR instruction changes any part of EXEC.
func (in *Inst) WritesExec() bool {
	return in.Info().Is(WritesExec) || in.Defs[0].Reg.IsExec() || in.Defs[1].Reg.IsExec()
}

// ReadsExec reports whether what a MIR instruction does depends on EXEC.
func (f *Func) ReadsExec(in *Inst) bool {
	switch info := in.Info(); info.Unit {
	case SALU:
		return info.Is(WritesExec)
	case Memory:
		return info.Space != ConstantSpace
	case Pseudo:
		return f.IsVector(in.Defs[0]) || info.Is(Observes) && (slices.ContainsFunc(in.Args, f.IsVector) || in.Returns())
	}
	return f.Lang == MIR
}

func (fl *Flow) visit(i int) {
	in := &fl.f.Insts[i]
	info := in.Info()
	fl.Shape[i] = fl.f.shape(in)
	fl.hash = fl.Shape[i]
	for j := range in.Args {
		fl.read(&in.Args[j])
	}
	if info.Is(ReadsSCC) {
		fl.readUnits(SCC())
	}
	if fl.f.ReadsExec(in) {
		fl.readUnits(Reg{UnitExec, 2})
	}
	for j := range info.Results {
		d := &in.Defs[j]
		if info.Is(ReadsDst) || d.Sub != (SubReg{}) || fl.LanesVary && fl.f.IsVector(*d) || fl.branch != 0 {
			fl.read(d)
		}
	}
	if fl.stored != 0 && (info.Space != 0 || in.Ends()) {
		fl.feedFrom(fl.stored - 1)
	}
	fl.followBranches(in, i)
	fl.Hash[i] = fl.hash
	fl.feedsEnd = append(fl.feedsEnd, int32(len(fl.feeds)))
	if info.Is(Observes) {
		fl.Live[i], fl.Observed = true, mix(fl.Observed, fl.hash)
	}
	fl.define(in, int32(i+1))
}

// followBranches makes an instruction that may be skipped depend on the branch, and on the SCC that it may leave alone.
func (fl *Flow) followBranches(in *Inst, i int) {
	if fl.branch != 0 {
		if fl.feedFrom(fl.branch - 1); in.Info().Is(WritesSCC) {
			fl.readUnits(SCC())
		}
	}
	switch info := in.Info(); {
	case info.Unit != Pseudo:
	case info.Meaning == MeansBranch:
		fl.Live[i], fl.branch = true, int32(i+1)
	case info.Meaning == MeansLabel:
		fl.Live[i], fl.branch = true, 0
	}
}

func (fl *Flow) define(in *Inst, mark int32) {
	info := in.Info()
	for j := range info.Results {
		if d := &in.Defs[j]; d.Kind == Virtual {
			fl.virtual[d.ID] = mark
		} else {
			fl.defineUnits(d.Reg, mark)
		}
	}
	if info.Is(WritesSCC) {
		fl.physical[UnitSCC] = mark
	}
	if info.Is(WritesExec) {
		fl.defineUnits(fl.f.Target.Exec(), mark)
	}
	if info.Space != 0 && len(info.Results) == 0 {
		fl.stored = mark
	}
}

func (fl *Flow) defineUnits(r Reg, mark int32) {
	for unit := int(r.First); unit < r.End(); unit++ {
		fl.physical[unit] = mark
	}
}

func (fl *Flow) read(o *Operand) {
	switch {
	case o.Marks&MarkUndef != 0:
	case o.Kind == Physical:
		fl.readUnits(o.Reg)
	case o.Kind != Virtual:
	case fl.virtual[o.ID] != 0:
		def := fl.virtual[o.ID] - 1
		fl.feedFrom(def)
		if second := &fl.f.Insts[def].Defs[1]; second.Kind == Virtual && second.ID == o.ID {
			fl.hash = mix(fl.hash, 1)
		}
	case int(o.ID) < fl.f.Params:
		fl.hash = mix(fl.hash, uint64(o.ID))
	}
}

func (fl *Flow) readUnits(r Reg) {
	for unit := int(r.First); unit < r.End(); unit++ {
		fl.hash = mix(fl.hash, uint64(unit))
		if mark := fl.physical[unit]; mark != 0 {
			fl.feedFrom(mark - 1)
		}
	}
}

func (fl *Flow) feedFrom(def int32) {
	fl.feeds = append(fl.feeds, def)
	fl.hash = mix(fl.hash, fl.Hash[def])
}

var amdgcnLdexp, genericLdexp = MustOp("llvm.amdgcn.ldexp"), MustOp("llvm.ldexp")

func (f *Func) shape(in *Inst) uint64 {
	op := in.Op
	if op == amdgcnLdexp { // LLVM renames it on reading, which is no rewrite.
		op = genericLdexp
	}
	h := mix(uint64(op)|uint64(in.Enc)<<16|uint64(in.Omod)<<24|uint64(in.DstSel)<<32|uint64(in.DstUnused)<<40|uint64(in.Pred)<<48,
		uint64(in.Flags&^DeadSCC))
	if !in.Info().Is(Observes) { // a store's alignment is no result
		h = mix(h, uint64(in.Index))
	}
	if dpp := in.DPP; dpp.On {
		if h = mix(h, uint64(dpp.Control)|uint64(dpp.RowMask)<<16|uint64(dpp.BankMask)<<24); dpp.ZeroIfNone {
			h = mix(h, 1)
		}
	}
	for i := range len(in.Text) {
		h = mix(h, uint64(in.Text[i]))
	}
	for j := range in.Info().Results {
		d := &in.Defs[j]
		h = f.operandShape(h, d)
		if d.Kind == Virtual {
			h = f.Values[d.ID].shape(h)
		}
	}
	for j := range in.Args {
		h = f.operandShape(h, &in.Args[j])
	}
	for _, attrs := range in.ArgAttrs {
		h = mix((&Value{Attrs: attrs}).shape(h), 0)
	}
	return h
}

func (v *Value) shape(h uint64) uint64 {
	if v.Class.IsVector() || v.Attrs.NoUndef {
		h = mix(h, 1)
	}
	if v.Attrs != (Attrs{}) {
		h = mix(mix(mix(h, uint64(v.Attrs.NoFPClass)), v.Attrs.Lo), v.Attrs.Hi)
	}
	return h
}

func (f *Func) operandShape(h uint64, o *Operand) uint64 {
	h = mix(h, uint64(o.Kind)|uint64(o.Marks&MarkUndef)<<4|uint64(o.Mods)<<8|uint64(o.Sel)<<16|
		uint64(o.Sub.First)<<20|uint64(o.Sub.Count)<<26|uint64(o.Place.First)<<32|uint64(o.Type.Elem)<<40|uint64(o.Type.Lanes)<<48|
		uint64(o.Sub.Half)<<56|uint64(o.Place.Half)<<58)
	switch o.Kind {
	case Imm:
		return mix(h, o.Imm)
	case Frame:
		return mix(h, uint64(o.ID))
	case Physical:
		return mix(h, uint64(o.Reg.First)<<8|uint64(o.Reg.Count))
	case Aggregate:
		elems := f.Elements(*o)
		for i := range elems {
			h = f.operandShape(h, &elems[i])
		}
	}
	return h
}

func mix(h, v uint64) uint64 {
	h = (h ^ h>>29) * 0xbf58476d1ce4e5b9
	h = (h + v + 1) * 0x9e3779b97f4a7c15
	return h ^ h>>32
}

func zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

// Keep deletes the instructions for which keep is false.
func (f *Func) Keep(keep []bool) {
	kept := f.Insts[:0]
	for i, in := range f.Insts {
		if keep[i] {
			kept = append(kept, in)
		}
	}
	f.Insts = kept
}
