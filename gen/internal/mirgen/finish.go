package mirgen

import (
	"slices"

	"github.com/difftest/difftest/internal/prog"
)

// units is a set of physical register units.
type units [prog.Units / 64]uint64

func (u *units) has(unit int) bool { return u[unit/64]>>(unit%64)&1 != 0 }

func (u *units) add(r prog.Reg) {
	for unit := int(r.First); unit < r.End(); unit++ {
		u[unit/64] |= 1 << (unit % 64)
	}
}

// count returns how many units of r are in the set.
func (u *units) count(r prog.Reg) int {
	n := 0
	for unit := int(r.First); unit < r.End(); unit++ {
		n += when(u.has(unit))
	}
	return n
}

// finish turns the instructions into a whole function that ends with the observer.
func (b *Builder) finish(end prog.Inst) {
	b.f.Insts = slices.Insert(b.f.Insts, 0, b.entry...)
	b.results = append(b.results, end.Args...)
	b.collectResults(len(b.entry))
	end.Args = b.arena.Operands(b.results...)
	b.f.Insts = append(b.f.Insts, end)
	b.markLiveness()
	b.listLiveIns()
}

// collectResults adds to the results what the instructions from first on write and nothing reads.
func (b *Builder) collectResults(first int) {
	b.forgetReads()
	var touched units // read or written later
	note := func(o *prog.Operand) {
		if o.Kind == prog.Virtual {
			b.read[o.ID] = true
		}
		touched.add(o.Reg)
	}
	for i := range b.results {
		note(&b.results[i])
	}
	for i := len(b.f.Insts) - 1; i >= first; i-- {
		in := &b.f.Insts[i]
		for j := range in.Info().Results {
			d := &in.Defs[j]
			unread := d.Kind == prog.Virtual && !b.read[d.ID] ||
				d.Kind == prog.Physical && !d.Reg.IsExec() && touched.count(d.Reg) == 0
			// Most carries are dead in real code, and some folds need that.
			if unread && (j == 0 || in.Op == opSwap || b.OneIn(3)) {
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
			if d.Marks &^= prog.MarkDead; b.with.kills && d.Kind == prog.Virtual && d.Sub.Count == 0 && !b.read[d.ID] {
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

// listLiveIns lists every physical register that is read before it is written.
func (b *Builder) listLiveIns() {
	var defined units
	defined.add(prog.Reg{First: prog.UnitNull, Count: 3}) // and EXEC, which follows it
	b.f.LiveIns = b.f.LiveIns[:0]
	for i := range b.f.Insts {
		in := &b.f.Insts[i]
		op := in.Info()
		if op.Is(prog.ReadsSCC) {
			b.need(prog.SCC(), &defined)
		}
		if op.Is(prog.ReadsDst) {
			b.need(in.Defs[0].Reg, &defined)
		}
		for j := range in.Args {
			if o := &in.Args[j]; o.Kind == prog.Physical && o.Marks&prog.MarkUndef == 0 {
				b.need(o.Reg, &defined)
			}
		}
		defined.add(in.Defs[0].Reg)
		defined.add(in.Defs[1].Reg)
		if op.Is(prog.WritesSCC) {
			defined.add(prog.SCC())
		}
	}
}

func (b *Builder) need(r prog.Reg, defined *units) {
	switch defined.count(r) {
	case int(r.Count):
		return
	case 0:
		b.f.LiveIns = append(b.f.LiveIns, r)
	default:
		for unit := int(r.First); unit < r.End(); unit++ {
			if !defined.has(unit) {
				b.f.LiveIns = append(b.f.LiveIns, prog.Reg{First: uint16(unit), Count: 1})
			}
		}
	}
	defined.add(r)
}
