package term

// ReduceOp is a way to combine the values of all lanes.
type ReduceOp uint8

// The operations of Reduce.
const (
	ReduceAdd ReduceOp = iota
	ReduceAnd
	ReduceOr
	ReduceXor
	ReduceUMin
	ReduceUMax
	ReduceSMin
	ReduceSMax
)

// Ballot returns the 64-bit mask whose bit i is the boolean t in lane i.
func (t Term) Ballot() Term {
	t.mustBeBoolean()
	switch {
	case t.Uniform():
		return t.SExt(Lanes)
	case t.Kind() == KindLaneBit && t.second().IsLane() && t.first().Uniform():
		return t.first().ZExt(Lanes)
	}
	return t.g.intern(node{header{KindBallot, Lanes, 0, crossLane}, t.id, 0, 0})
}

// BallotOperand returns c if t is c.Ballot() or its low 32 bits.
func (t Term) BallotOperand() (Term, bool) {
	if t.Kind() == KindExtract && t.Low() == 0 && t.Width() == 32 {
		t = t.first()
	}
	if t.Kind() == KindBallot {
		return t.first(), true
	}
	return Term{}, false
}

// Permute returns the value of t in lane index mod 64. The index may have any width.
func (t Term) Permute(index Term) Term {
	if t.Uniform() || index.IsLane() {
		return t
	}
	return t.g.intern(node{header{KindPermute, t.node().width, 0, crossLane | index.node().flags}, t.id, index.id, 0})
}

// Reduce combines the values of t in all 64 lanes.
func (t Term) Reduce(op ReduceOp) Term {
	switch {
	case !t.Uniform():
		return t.g.intern(node{header{KindReduce, t.node().width, uint8(op), crossLane}, t.id, 0, 0})
	case op == ReduceAdd:
		return t.Mul(t.K(Lanes))
	case op == ReduceXor:
		return t.K(0)
	}
	return t
}

// LaneBit returns the bit of the mask t that belongs to this lane, or false past its width.
//
// It sees through a Ballot and the logic applied to one, so that a compare which only feeds a
// select does not force whole waves to be evaluated.
func (t Term) LaneBit() Term {
	g := t.g
	// Without a record, a mask whose parts are shared would take exponential time.
	if int(t.id) < len(g.laneBits) && g.laneBits[t.id] != 0 {
		return Term{g, g.laneBits[t.id]}
	}
	result, ok := t.simplifyLaneBit()
	if !ok {
		result = t.bitAt(g.Lane())
	}
	if missing := int(t.id) + 1 - len(g.laneBits); missing > 0 {
		g.laneBits = append(g.laneBits, make([]uint32, missing)...)
	}
	g.laneBits[t.id] = result.id
	return result
}

func (t Term) simplifyLaneBit() (Term, bool) {
	g := t.g
	switch kind := t.Kind(); {
	case t.is(0):
		return g.Bool(false), true
	case t.is(t.allOnes()):
		return g.laneBelow(t.Width()), true
	case kind == KindBallot:
		return t.first(), true
	case kind == KindZExt:
		return t.first().LaneBit(), true
	case kind == KindSExt && t.first().Width() == 1:
		return t.first().And(g.laneBelow(t.Width())), true
	case t.CrossLane():
		return t.distributeLaneBit()
	}
	return Term{}, false
}

func (t Term) distributeLaneBit() (Term, bool) {
	switch t.Kind() {
	case KindAnd:
		return t.first().LaneBit().And(t.second().LaneBit()), true
	case KindOr:
		return t.first().LaneBit().Or(t.second().LaneBit()), true
	case KindXor:
		return t.first().LaneBit().Xor(t.second().LaneBit()), true
	case KindNot:
		return t.first().LaneBit().Not().And(t.g.laneBelow(t.Width())), true
	case KindSelect:
		return t.first().Select(t.second().LaneBit(), t.third().LaneBit()), true
	case KindExtract:
		if t.Low() == 0 {
			return t.first().LaneBit().And(t.g.laneBelow(t.Width())), true
		}
	case KindConcat:
		return t.second().LaneBit().Or(t.first().upperLaneBit(t.second().Width())), true
	default:
	}
	return Term{}, false
}

// upperLaneBit is LaneBit for the part of a mask whose lowest bit belongs to lane start.
func (t Term) upperLaneBit(start int) Term {
	g := t.g
	if t.Kind() == KindExtract && t.Low() == start {
		return t.first().LaneBit().And(g.laneBelow(start).Not()).And(g.laneBelow(start + t.Width()))
	}
	return t.bitAt(g.Lane().Sub(g.Const(32, uint64(start))))
}

// bitAt returns the bit of t that the 32-bit index names, or false past its width.
func (t Term) bitAt(index Term) Term { return t.g.build(KindLaneBit, 1, 0, t.id, index.id, 0) }

func (g *Graph) laneBelow(n int) Term {
	if n >= Lanes {
		return g.Bool(true)
	}
	return g.Lane().ULt(g.Const(32, uint64(n)))
}
