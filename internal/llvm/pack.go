package llvm

import (
	"slices"

	"github.com/difftest/difftest/internal/prog"
)

// maxPack is the most cases in one function. Passes get slower than linear from a few hundred on. Large MIR functions
// have one run of the verifier name many guilty cases.
var maxPack = [...]int{prog.IR: 64, prog.MIR: 192}

// maxOpenPacks bounds the search for a function that has room for a case.
const maxOpenPacks = 8

// group is the positions of the cases that share one function.
type group []int

// apart returns a group for each case.
func (g group) apart() []group {
	groups := make([]group, len(g))
	for i := range g {
		groups[i] = g[i : i+1 : i+1]
	}
	return groups
}

// pack puts together cases that have equal settings and cannot affect each other.
func pack(cases []*prog.Func, members group) (groups []group, unpackable group) {
	var used []footprint // by group
	open := map[prog.Setting][]int{}
	for _, i := range members {
		f := cases[i]
		if f.Lang == prog.IR && !packableIR(f) {
			unpackable = append(unpackable, i)
			continue
		}
		needs, candidates := footprintOf(f), open[f.Setting]
		at := slices.IndexFunc(candidates, func(g int) bool { return len(groups[g]) < maxPack[f.Lang] && !used[g].clashes(&needs) })
		if at < 0 {
			candidates = append(candidates[max(len(candidates)-maxOpenPacks+1, 0):], len(groups))
			at, open[f.Setting] = len(candidates)-1, candidates
			groups, used = append(groups, nil), append(used, footprint{})
		}
		g := candidates[at]
		groups[g] = append(groups[g], i)
		used[g].add(&needs)
	}
	return groups, unpackable
}

// footprint is the VGPRs, SGPRs and VCC of a case, or of a pack. A pass may ask for all the uses or the
// definitions of one in the whole function, and then sees the neighbours.
type footprint struct {
	// touched are all that it names, and private those that no neighbour may name.
	touched, private [prog.Units / 64]uint64
}

var (
	opCopy = prog.MustOp("COPY")
	opMove = prog.MustOp("V_MOV_B32")
)

func footprintOf(f *prog.Func) (p footprint) {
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

func (p *footprint) clashes(other *footprint) bool {
	for i := range p.touched {
		if p.private[i]&other.touched[i]|p.touched[i]&other.private[i] != 0 {
			return true
		}
	}
	return false
}

func (p *footprint) add(other *footprint) {
	for i := range p.touched {
		p.touched[i] |= other.touched[i]
		p.private[i] |= other.private[i]
	}
}
