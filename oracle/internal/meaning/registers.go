package meaning

import (
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/term"
)

// cell is 32 bits of a register, or SCC. The zero value has not been written.
type cell struct {
	bits term.Term
	// written says in which lanes a VGPR holds bits. It is invalid for all lanes.
	written term.Term
	// others is what a physical VGPR holds in the other lanes.
	others term.Term
	// undefined makes every read an undef, and garbage is the last that was read.
	undefined bool
	garbage   term.Term
	used      bool // it has been read
}

// registers is the register file of a MIR run.
type registers struct {
	physical [prog.Units]cell
	touched  []uint16
	first    []int32 // of each virtual register's cells
	virtual  []cell
	loads    int
	stores   []store
	skip     skip
}

func (regs *registers) reset(f *prog.Func) {
	for _, unit := range regs.touched {
		regs.physical[unit] = cell{}
	}
	regs.touched, regs.first, regs.loads = regs.touched[:0], regs.first[:0], 0
	regs.stores, regs.skip.taken = regs.stores[:0], term.Term{}
	cells := 0
	for i := range f.Values {
		regs.first = append(regs.first, int32(cells))
		cells += f.Values[i].Class.Dwords()
	}
	regs.virtual = append(regs.virtual[:0], make([]cell, cells)...)
}

func (r *Run) cellOf(o prog.Operand, dword int) *cell {
	if o.Kind == prog.Virtual {
		return &r.regs.virtual[int(r.regs.first[o.ID])+int(o.Sub.First)+dword]
	}
	return &r.regs.physical[int(o.Reg.First)+dword]
}

// peek returns a dword of a register as it stands, so that a copy can pass on that it is undefined. A half comes in the low bits.
func (r *Run) peek(o prog.Operand, dword int, allLanes bool) cell {
	c := r.peekWhole(o, dword, allLanes)
	if o.Sub.Half != 0 && !c.undefined {
		c.bits = pickHalf(c.bits, o.Sub.Half == prog.HighHalf).ZExt(32)
	}
	return c
}

// withHalf returns a dword with the low bits of part in one of its halves.
func (r *Run) withHalf(whole, part cell, half prog.Halfword) cell {
	bits := func(c cell) term.Term {
		if c.undefined {
			return r.undef(32)
		}
		return c.bits
	}
	return cell{bits: deposit(bits(whole), bits(part).Trunc(16), 16*int(half-prog.LowHalf))}
}

func (r *Run) peekWhole(o prog.Operand, dword int, allLanes bool) cell {
	c := r.cellOf(o, dword)
	if r.Open && c.bits.Valid() {
		if c.used && len(r.undefined.unfrozen) < maxUndefs { // Bits that are undefined in a part of the register are a new choice at each use too.
			c.bits = r.redrawn(c.bits, func(v term.Term) term.Term { return r.undef(v.Width()) })
		}
		c.used = true
	}
	switch {
	case o.Marks&prog.MarkUndef != 0 || c.undefined || o.Kind == prog.Virtual && !c.bits.Valid():
		r.touch(o, dword)
		return cell{undefined: true}
	case o.Kind == prog.Physical && o.Reg.First == prog.UnitNull:
		return cell{bits: r.g.Const(32, 0)}
	case !c.bits.Valid():
		return cell{bits: r.world.entryUnit(o.Reg, int(o.Reg.First)+dword)}
	case !c.written.Valid() || !allLanes && c.written == r.isActive():
		return cell{bits: c.bits}
	case c.others.Valid():
		return cell{bits: c.written.Select(c.bits, c.others)}
	}
	return cell{bits: c.written.Select(c.bits, r.undefIn(c))}
}

// readDword is right in the active lanes, and with allLanes in the others too.
func (r *Run) readDword(o prog.Operand, dword int, allLanes bool) term.Term {
	if c := r.peek(o, dword, allLanes); !c.undefined {
		return c.bits
	}
	if o.Reg == prog.SCC() {
		return r.undef(1)
	}
	return r.undefIn(r.cellOf(o, dword))
}

// undefIn returns an undef that is read from a cell. On hardware, and by MIR's
// rule for one instruction, two such reads give the same bits.
func (r *Run) undefIn(c *cell) term.Term {
	if r.Open || !c.garbage.Valid() {
		c.garbage = r.undef(32)
	}
	return c.garbage
}

// readWord reads a register of one or two dwords.
func (r *Run) readWord(o prog.Operand, allLanes bool) term.Term {
	low := r.readDword(o, 0, allLanes)
	if r.f.Dwords(o) == 1 {
		return low
	}
	return r.readDword(o, 1, allLanes).Concat(low)
}

// masked limits a write to the active lanes. In the others a physical VGPR keeps
// its value, and a virtual one has none.
func (r *Run) masked(o prog.Operand, dword int, c cell, allLanes bool) cell {
	if allLanes || !r.LanesVary || !r.f.IsVector(o) {
		return c
	}
	if o.Kind == prog.Physical {
		if c.undefined {
			c = cell{bits: r.undef(32)}
		}
		c.others = r.readDword(prog.Register(o.Reg), dword, true)
	}
	c.written = r.isActive()
	return c
}

func (r *Run) writeDword(o prog.Operand, dword int, c cell, allLanes bool) {
	if o.Sub.Half != 0 {
		c = r.withHalf(r.peekWhole(o, dword, false), c, o.Sub.Half)
	}
	if r.regs.skip.taken.Valid() && o.Kind == prog.Physical {
		r.saveForSkip(o.Reg.First + uint16(dword))
	}
	*r.cellOf(o, dword) = r.masked(o, dword, c, allLanes)
	r.touch(o, dword)
	if o.Reg.IsExec() {
		r.active = term.Term{}
	}
}

// touch notes that a cell must be cleared for the next run.
func (r *Run) touch(o prog.Operand, dword int) {
	if o.Kind == prog.Physical {
		r.regs.touched = append(r.regs.touched, o.Reg.First+uint16(dword))
	}
}

func (r *Run) writeWord(o prog.Operand, bits term.Term, allLanes bool) {
	r.writeDword(o, 0, cell{bits: bits.Trunc(min(32, bits.Width()))}, allLanes)
	if bits.Width() == 64 {
		r.writeDword(o, 1, cell{bits: bits.Extract(32, 32)}, allLanes)
	}
}
