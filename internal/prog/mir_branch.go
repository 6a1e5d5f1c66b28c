package prog

import "slices"

// A branch skips to the next label. Its source is compared with zero: VCC, EXEC or SCC. Only code on physical registers
// has them, and what lies between the two only computes.
func branchRows() []Info {
	branch := func(name string, pred Pred) Info { return pseudo("S_CBRANCH_"+name, "branch", "= b", pred) }
	return []Info{
		branch("VCCZ", EQ), branch("VCCNZ", NE), branch("EXECZ", EQ), branch("EXECNZ", NE), branch("SCC0", EQ), branch("SCC1", NE),
		pseudo("S_BRANCH", "branch", "="),
		pseudo("bb", "label", "="),
	}
}

// Condition returns the register that a conditional branch tests.
func (info *Info) Condition(t Target) Reg {
	switch info.Name[len("S_CBRANCH_")] {
	case 'V':
		return t.VCC()
	case 'E':
		return t.Exec()
	}
	return SCC()
}

// IsBranch reports whether the instruction is a branch.
func (in *Inst) IsBranch() bool { return in.Info().Meaning == MeansBranch }

// IsLabel reports whether the instruction is the target of the branch before it.
func (in *Inst) IsLabel() bool { return in.Info().Meaning == MeansLabel }

// Branches reports whether the function has more than one block.
func (f *Func) Branches() bool {
	return f.Allocated && slices.ContainsFunc(f.Insts, func(in Inst) bool { return in.IsBranch() })
}

// UnitSet is a set of physical register units.
type UnitSet [Units / 64]uint64

// Has reports whether the unit is in the set.
func (s *UnitSet) Has(unit int) bool { return s[unit/64]>>(unit%64)&1 != 0 }

// Add puts a register's units in.
func (s *UnitSet) Add(r Reg) {
	for unit := int(r.First); unit < r.End(); unit++ {
		s[unit/64] |= 1 << (unit % 64)
	}
}

// Remove takes a register's units out.
func (s *UnitSet) Remove(r Reg) {
	for unit := int(r.First); unit < r.End(); unit++ {
		s[unit/64] &^= 1 << (unit % 64)
	}
}

// Count returns how many units of r are in the set.
func (s *UnitSet) Count(r Reg) (n int) {
	for unit := int(r.First); unit < r.End(); unit++ {
		if s.Has(unit) {
			n++
		}
	}
	return n
}

// Liveness follows the physical registers that are still to be read, backwards through a function.
type Liveness struct {
	Live    UnitSet
	atLabel UnitSet
}

// Writes steps back over the results of an instruction, or to before the choice that a branch makes. Reads must follow.
func (l *Liveness) Writes(in *Inst) {
	switch {
	case in.IsLabel():
		l.atLabel = l.Live
	case in.IsBranch():
		for i := range l.Live {
			l.Live[i] |= l.atLabel[i]
		}
	case in.Info().Is(WritesSCC):
		l.Live.Remove(SCC())
	}
	for _, d := range &in.Defs {
		if d.Sub.Half == 0 && !in.Info().Is(ReadsDst) {
			l.Live.Remove(d.Reg)
		}
	}
}

// Reads steps back over its sources.
func (l *Liveness) Reads(in *Inst) {
	for _, list := range [...][]Operand{in.Args, in.Extra} {
		for i := range list {
			if list[i].Marks&(MarkUndef|MarkDef) == 0 {
				l.Live.Add(list[i].Reg)
			}
		}
	}
	if in.Info().Is(ReadsSCC) {
		l.Live.Add(SCC())
	}
}
