package mirgen

import (
	"slices"

	"github.com/difftest/difftest/internal/prog"
)

// finish turns the instructions into a whole function that ends with the observer.
func (b *Builder) finish(end prog.Inst) {
	b.f.Insts = slices.Insert(b.f.Insts, 0, b.entry...)
	b.results = append(b.results, end.Args...)
	b.collectResults(len(b.entry))
	end.Args = b.arena.Operands(b.results...)
	b.f.Insts = append(b.f.Insts, end)
	b.markLiveness()
	if b.with.kills && b.f.Branches() {
		b.markPhysicalKills()
	}
	b.listLiveIns()
}

// collectResults adds to the results what the instructions from first on write and nothing reads.
func (b *Builder) collectResults(first int) {
	b.forgetReads()
	var touched prog.UnitSet // read or written later
	note := func(o *prog.Operand) {
		if o.Kind == prog.Virtual {
			b.read[o.ID] = true
		}
		touched.Add(o.Reg)
	}
	for i := range b.results {
		note(&b.results[i])
	}
	for i := len(b.f.Insts) - 1; i >= first; i-- {
		in := &b.f.Insts[i]
		for j := range in.Info().Results {
			d := &in.Defs[j]
			unread := d.Kind == prog.Virtual && !b.read[d.ID] ||
				d.Kind == prog.Physical && !d.Reg.IsExec() && touched.Count(d.Reg) == 0
			// Most carries are dead in real code, and some folds need that.
			if unread && (j == 0 || in.Info().Meaning == prog.MeansSwap || b.OneIn(3)) {
				b.results = append(b.results, plain(*d))
			}
			note(d)
		}
		for j := range in.Args {
			note(&in.Args[j])
		}
	}
	if len(b.results) == 0 { // the case only wrote EXEC, or memory
		b.results = append(b.results, prog.Register(b.f.Target.Exec()))
	}
}

func (b *Builder) forgetReads() {
	b.read = slices.Grow(b.read[:0], len(b.f.Values))[:len(b.f.Values)]
	clear(b.read)
}

// markLiveness sets the dead mark of SCC and, in some cases, the marks of virtual registers.
func (b *Builder) markLiveness() {
	b.forgetReads()
	sccRead := false
	for i := len(b.f.Insts) - 1; i >= 0; i-- {
		in := &b.f.Insts[i]
		op := in.Info()
		if in.Flags &^= prog.DeadSCC; op.Is(prog.WritesSCC) {
			// A compare that nothing reads is there to be mistaken for a later one, which a dead mark would forbid.
			if !sccRead && len(op.Results) > 0 && !b.OneIn(12) {
				in.Flags |= prog.DeadSCC
			}
			sccRead = false
		}
		sccRead = sccRead || op.Is(prog.ReadsSCC)
		for j := range op.Results {
			d := &in.Defs[j]
			if d.Marks &^= prog.MarkDead; b.with.kills && d.Kind == prog.Virtual && d.Sub == (prog.SubReg{}) && !b.read[d.ID] {
				d.Marks |= prog.MarkDead
			}
		}
		for j := len(in.Args) - 1; j >= 0; j-- {
			o := &in.Args[j]
			o.Marks &^= prog.MarkKilled
			sccRead = sccRead || o.Reg == prog.SCC()
			if o.Kind == prog.Virtual {
				if b.with.kills && !b.read[o.ID] && o.Marks&prog.MarkUndef == 0 {
					o.Marks |= prog.MarkKilled
				}
				b.read[o.ID] = true
			}
		}
	}
}

// markPhysicalKills marks the last reads of physical registers, as they are after allocation.
func (b *Builder) markPhysicalKills() {
	var l prog.Liveness
	for i := len(b.f.Insts) - 1; i >= 0; i-- {
		in := &b.f.Insts[i]
		l.Writes(in)
		for j := range in.Args {
			if o := &in.Args[j]; o.IsReg() && o.Marks == 0 && o.Sub.Half == 0 && !b.f.IsReserved(o.Reg) && l.Live.Count(o.Reg) == 0 {
				o.Marks = prog.MarkKilled
			}
		}
		l.Reads(in)
	}
}

// listLiveIns lists every physical register that is read before it is written.
func (b *Builder) listLiveIns() {
	var defined prog.UnitSet
	defined.Add(prog.Reg{First: prog.UnitNull, Count: 3}) // and EXEC, which follows it
	b.f.LiveIns = b.f.LiveIns[:0]
	for i := range b.f.Insts {
		in := &b.f.Insts[i]
		op := in.Info()
		if op.Is(prog.ReadsSCC) {
			b.need(prog.SCC(), &defined)
		}
		for _, d := range &in.Defs {
			if op.Is(prog.ReadsDst) || d.Sub.Half != 0 {
				b.need(d.Reg, &defined)
			}
		}
		for j := range in.Args {
			if o := &in.Args[j]; o.Kind == prog.Physical && o.Marks&prog.MarkUndef == 0 {
				b.need(o.Reg, &defined)
			}
		}
		defined.Add(in.Defs[0].Reg)
		defined.Add(in.Defs[1].Reg)
		if op.Is(prog.WritesSCC) {
			defined.Add(prog.SCC())
		}
	}
}

func (b *Builder) need(r prog.Reg, defined *prog.UnitSet) {
	switch defined.Count(r) {
	case int(r.Count):
		return
	case 0:
		b.f.LiveIns = append(b.f.LiveIns, r)
	default:
		for unit := int(r.First); unit < r.End(); unit++ {
			if !defined.Has(unit) {
				b.f.LiveIns = append(b.f.LiveIns, prog.Reg{First: uint16(unit), Count: 1})
			}
		}
	}
	defined.Add(r)
}
