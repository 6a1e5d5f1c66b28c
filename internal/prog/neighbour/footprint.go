// Package neighbour says which cases a pass cannot confuse when they share one function.
package neighbour

import "github.com/difftest/difftest/internal/prog"

// Footprint is the VGPRs, SGPRs and VCC of a case, or of a pack. A pass may ask for all the uses or the
// definitions of one in the whole function, and then sees the neighbours.
type Footprint struct {
	// touched are all that it names, and private those that no neighbour may name.
	touched, private [prog.Units / 64]uint64
}

var (
	opCopy = prog.MustOp("COPY")
	opMove = prog.MustOp("V_MOV_B32")
)

// NeedsOwnFunction reports whether a MIR case can have no neighbours: it has blocks of its own, or its pass looks at those
// before it or after it.
func NeedsOwnFunction(f *prog.Func) bool {
	return f.Pass == prog.MachineCSE || f.Pass == prog.ExecMasking || f.Branches()
}

// FootprintOf returns the footprint of one case.
func FootprintOf(f *prog.Func) (p Footprint) {
	if f.Lang != prog.MIR {
		return p
	}
	moves := 0
	for i := range f.Insts {
		in := &f.Insts[i]
		for k := range in.Args {
			mark(&p.touched, &in.Args[k])
		}
		for k := range in.Defs {
			mark(&p.touched, &in.Defs[k])
			// Many instructions clobber VCC in passing, and passes ask about it only where it was chosen.
			if in.Defs[k].Reg.First != prog.UnitVCC || in.Enc == prog.E64 {
				mark(&p.private, &in.Defs[k])
			}
		}
		if (in.Op == opCopy || in.Op == opMove) && f.IsVector(in.Args[0]) {
			moves++
		}
	}
	// After allocation all cases write the same few registers, and passes follow them block by block. The exception is
	// the temporary of moves that make a swap.
	if f.Allocated && moves < 3 {
		clear(p.private[:])
	}
	return p
}

func mark(units *[prog.Units / 64]uint64, o *prog.Operand) {
	if o.Kind == prog.Physical && (o.Reg.IsVector() || o.Reg.First < prog.UnitVCC+2) {
		for unit := int(o.Reg.First); unit < o.Reg.End(); unit++ {
			units[unit/64] |= 1 << (unit % 64)
		}
	}
}

// Clashes reports whether a pass could treat the one differently for the other being there.
func (p *Footprint) Clashes(other *Footprint) bool {
	for i := range p.touched {
		if p.private[i]&other.touched[i]|p.touched[i]&other.private[i] != 0 {
			return true
		}
	}
	return false
}

// Add makes p cover the other too.
func (p *Footprint) Add(other *Footprint) {
	for i := range p.touched {
		p.touched[i] |= other.touched[i]
		p.private[i] |= other.private[i]
	}
}
