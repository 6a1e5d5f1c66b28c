package meaning

import (
	"slices"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/term"
)

// skip is a branch whose label is still to come. The code between the two always runs, and the label takes it back where
// the branch was taken.
type skip struct {
	taken term.Term // not Valid if there is no such branch
	// noLanes: the branch is taken because EXEC is zero.
	noLanes bool
	saved   []savedUnit
}

// savedUnit is what a register held at the branch.
type savedUnit struct {
	unit uint16
	bits term.Term
}

func (r *Run) branch(in *prog.Inst) {
	s := &r.regs.skip
	s.taken, s.noLanes, s.saved = r.g.Bool(true), false, s.saved[:0]
	if len(in.Args) == 0 {
		return
	}
	if s.taken = r.readWord(in.Args[0], false).NonZero(); in.Info().Pred == prog.EQ {
		s.taken, s.noLanes = s.taken.Not(), in.Args[0].Reg.IsExec()
	}
}

func unitOperand(unit uint16) prog.Operand { return prog.Register(prog.Reg{First: unit, Count: 1}) }

func (r *Run) saveForSkip(unit uint16) {
	s := &r.regs.skip
	if !slices.ContainsFunc(s.saved, func(u savedUnit) bool { return u.unit == unit }) {
		s.saved = append(s.saved, savedUnit{unit, r.readDword(unitOperand(unit), 0, true)})
	}
}

func (r *Run) join() {
	s := &r.regs.skip
	taken := s.taken
	s.taken = term.Term{}
	for _, old := range s.saved {
		o := unitOperand(old.unit)
		if s.noLanes && !o.Reg.IsVector() && !o.Reg.IsExec() {
			// LLVM holds such a branch to be only a short cut, so the scalar code that it skips may have run.
			old.bits = r.unspecified(taken, old.bits)
		}
		r.writeDword(o, 0, cell{bits: taken.Select(old.bits, r.readDword(o, 0, true))}, true)
	}
}
