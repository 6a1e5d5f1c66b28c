package meaning

import (
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/code"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/route"
)

// routing is what DPP makes of one lane: from where it reads, whether that lane is there and active, and whether it writes.
type routing struct{ from, found, writes term.Term }

// route works out the routing of the instruction in hand.
func (s *state) route() {
	dpp := s.in.DPP
	pattern := code.Routing{Kind: code.DPP, Control: uint64(dpp.Control), RowMask: dpp.RowMask, BankMask: dpp.BankMask, ZeroIfNone: true}
	table, known := route.Of(pattern, ^uint64(0), int(s.f.Target.Wave))
	if !known {
		s.refuse("its pattern of lanes is not modelled")
	}
	// The table becomes a mask for each bit of a lane's number.
	var planes [6]uint64
	var found, enabled uint64
	for lane, from := range table {
		if from != route.Keep {
			enabled |= 1 << lane
		}
		if from < 0 {
			continue
		}
		found |= 1 << lane
		for bit := range planes {
			planes[bit] |= uint64(from) >> bit & 1 << lane
		}
	}
	inLane := func(mask uint64) term.Term { return s.g.Const(64, mask).LaneBit() }
	from := inLane(planes[0])
	for _, plane := range planes[1:] {
		from = inLane(plane).Concat(from)
	}
	s.dpp = routing{from: from.ZExt(32), writes: inLane(enabled)}
	if s.dpp.found = inLane(found).And(s.laneIsOn(s.dpp.from)); !dpp.ZeroIfNone {
		s.dpp.writes = s.dpp.found
	}
}

// routed returns what a lane gets for the source x that DPP moves.
func (s *state) routed(x term.Term, o prog.Operand) term.Term {
	if !s.f.IsVector(o) {
		s.doubt(s.g.Bool(true), "DPP on a source that is no VGPR")
	}
	return s.dpp.found.Select(x.Permute(s.dpp.from), x.K(0))
}

// whereWritten returns the destination, with the old value in the lanes that DPP leaves out. That is the tied source, if
// there is one.
func (s *state) whereWritten(d term.Term, isCompare bool) term.Term {
	if isCompare || len(s.info.Results) == 2 {
		skipped := s.dpp.writes.Not().And(s.isActive())
		s.doubt(skipped.Ballot().NonZero(), "the bit of a lane mask for a lane that DPP does not write")
	}
	if isCompare {
		return d
	}
	old := len(s.info.Sources)
	if s.info.Sources[old-1].Role == prog.Tied {
		old--
	}
	return s.dpp.writes.Select(d, s.readWord(s.in.Args[old], false))
}
