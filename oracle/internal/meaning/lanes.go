package meaning

import (
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/term"
)

func laneSemantics() semanticTable {
	zero := func(int) uint64 { return 0 }
	mostNegative := func(width int) uint64 { return 1 << (width - 1) }
	sum := reduction(term.ReduceAdd, zero)
	return semanticTable{
		"wavefrontsize": func(s *state) term.Term { return s.g.Const(32, uint64(s.f.Target.Wave)) },
		"read_exec":     readExec,
		"mbcnt_lo":      countBelowLane(0),
		"mbcnt_hi":      countBelowLane(32),

		"ballot":   func(s *state) term.Term { return resize(s.ballot(s.src[0]), s.width, false) },
		"wave_cmp": waveCompare,
		"lane_bit": func(s *state) term.Term { return s.src[0].LaneBit() },
		"wqm_vote": func(s *state) term.Term { return wholeQuads(s.ballot(s.src[0])).LaneBit() },

		"readfirstlane": func(s *state) term.Term { return s.firstLane(s.src[0]) },
		"readlane":      func(s *state) term.Term { return s.fromLane(s.src[0], s.laneIndex(s.src[1])) },
		"permlane64":    func(s *state) term.Term { return s.fromLane(s.src[0], s.laneIndex(s.lane().Xor(s.g.Const(32, 32)))) },
		"writelane":     func(s *state) term.Term { return s.lane().Eq(s.laneIndex(s.src[1])).Select(s.src[0], s.src[2]) },
		"bpermute":      backwardPermute,

		"reduce_add":  sum,
		"reduce_sub":  func(s *state) term.Term { return sum(s).Neg() },
		"reduce_and":  reduction(term.ReduceAnd, ones),
		"reduce_or":   reduction(term.ReduceOr, zero),
		"reduce_xor":  reduction(term.ReduceXor, zero),
		"reduce_umin": reduction(term.ReduceUMin, ones),
		"reduce_umax": reduction(term.ReduceUMax, zero),
		"reduce_min":  reduction(term.ReduceSMin, func(width int) uint64 { return ones(width - 1) }),
		"reduce_max":  reduction(term.ReduceSMax, mostNegative),
	}
}

// ballot returns the mask of the active lanes where the condition holds.
func (r *Run) ballot(condition term.Term) term.Term {
	if condition.Uniform() {
		return condition.Select(r.exec(), r.exec().K(0))
	}
	return condition.And(r.isActive()).Ballot().Trunc(int(r.f.Target.Wave))
}

// firstLane reads x in the lowest active lane, or in lane 0 if there is none.
func (r *Run) firstLane(x term.Term) term.Term {
	return x.Permute(r.laneIndex(r.exec().Ctz()))
}

func (r *Run) laneIndex(index term.Term) term.Term {
	index = index.Trunc(32)
	return index.And(index.K(uint64(r.f.Target.Wave - 1)))
}

func (r *Run) laneIsOn(index term.Term) term.Term {
	exec := r.exec()
	return exec.LShr(index.ZExt(exec.Width())).Bit(0)
}

// fromLane reads a lane that may be off. An IR value was never computed there, so
// the original may give poison; a register's contents were settled when it was read.
func (s *state) fromLane(x, index term.Term) term.Term {
	if s.f.Lang == prog.IR && s.Open {
		s.poison = s.laneIsOn(index).Not()
	}
	return x.Permute(index)
}

func readExec(s *state) term.Term {
	exec := s.exec().ZExt(64)
	if s.in.Text == "exec_hi" {
		exec = exec.Extract(32, 32)
	}
	return resize(exec, s.width, false)
}

// D = S1 + the number of S0's bits that belong to lower lanes.
func countBelowLane(firstLane int) semantic {
	return func(s *state) term.Term {
		lower := lowMask(s.lane().ZExt(64)).Extract(firstLane, 32)
		return s.src[0].And(lower).PopCount().Add(s.src[1])
	}
}

// The predicate is the third source. One of the wrong kind gives poison.
func waveCompare(s *state) term.Term {
	k, _ := s.src[2].Const()
	valid := k >= uint64(prog.EQ) && k <= uint64(prog.SLE)
	if s.isFloat[0] {
		valid = k < 2*uint64(prog.Unordered)
	}
	if !valid {
		s.poison = s.g.Bool(true)
		return s.g.Const(s.width, 0)
	}
	return resize(s.ballot(s.compareBy(prog.Pred(k))), s.width, false)
}

// A lane gets the data of lane (address + offset) / 4, or 0 if that one is off.
func backwardPermute(s *state) term.Term {
	address := s.src[0]
	if s.n == 3 {
		address = address.Add(s.src[2])
	}
	index := s.laneIndex(address.LShr(address.K(2)))
	if target := s.f.Target; target.Wave == 64 && target.Has(prog.Wave32) {
		half := s.lane().Bit(5)
		open := half
		if !target.Has(prog.True16) {
			open = half.Xor(index.Bit(5))
		}
		s.doubt(open.And(s.isActive()), "ds_bpermute between the halves of a wave64")
		index = deposit(index, half, 5)
	}
	return s.laneIsOn(index).Select(s.src[1].Permute(index), address.K(0))
}

func reduction(op term.ReduceOp, identity func(width int) uint64) semantic {
	return func(s *state) term.Term {
		return s.isActive().Select(s.src[0], s.src[0].K(identity(s.width))).Reduce(op)
	}
}

// EXEC = S0 op EXEC; SCC = (EXEC != 0); D is the old EXEC or the new one.
func combineWithExec(op func(a, exec term.Term) term.Term, givesNew bool) semantic {
	return func(s *state) term.Term {
		register := prog.Register(prog.Reg{First: prog.UnitExec, Count: uint8(s.width / 32)})
		old := s.readWord(register, false)
		exec := op(s.src[0], old)
		s.writeWord(register, exec, false)
		s.second = exec.NonZero()
		if givesNew {
			return exec
		}
		return old
	}
}
