package term

// SetFree returns the column that says, for each slot, which bits of the variable v may be anything.
// The caller fills it with masks that fit v's width. If v is not planned, they are ignored.
func (e *Evaluator) SetFree(v Term) *Column {
	if !e.hasVar(v) {
		return &e.unused
	}
	if len(e.free) < len(e.steps) {
		e.free = make([]Column, len(e.values))
	}
	at := e.stepOf[v.id]
	if s := &e.steps[at]; !s.hasFree {
		s.hasFree = true
		e.free[at] = Column{}
	}
	return &e.free[at]
}

// RunFree computes, after Run, which bits of each planned term may depend on the variables' free bits.
func (e *Evaluator) RunFree() {
	steps := e.steps
	for at := range steps {
		s := &steps[at]
		if s.a == 0 {
			continue
		}
		s.hasFree = steps[s.a].hasFree || steps[s.b].hasFree || steps[s.c].hasFree
		if s.hasFree {
			out := &e.free[at]
			s.freeColumns(out, e.partial(s.a), e.partial(s.b), e.partial(s.c))
			s.hasFree = *out != Column{}
		}
	}
}

// Free returns the free bits of a planned term, as of the last RunFree. Each other bit is as in
// Value, whatever the variables' free bits are. The converse does not hold: a bit that is called free
// may be constant, or tied to others.
func (e *Evaluator) Free(t Term) *Column { return e.partial(e.planned(t)).free }

// HasFree reports false only if Free(t) is 0 in every slot.
func (e *Evaluator) HasFree(t Term) bool { return e.steps[e.planned(t)].hasFree }

// partialColumn is a column of which some bits are unknown.
type partialColumn struct{ value, free *Column }

func (e *Evaluator) partial(at uint32) partialColumn {
	if e.steps[at].hasFree {
		return partialColumn{&e.values[at], &e.free[at]}
	}
	return partialColumn{&e.values[at], &e.none}
}

func (p partialColumn) at(i int) partial { return partial{p.value[i], p.free[i]} }

func (op operation) freeColumns(out *Column, a, b, c partialColumn) {
	switch op.kind {
	case KindNot:
		*out = *a.free
	case KindExtract, KindSExt, KindConcat, KindReverse, KindBallot:
		op.applyColumns(out, a.free, b.free, c.free) // These only move bits.
	case KindXor:
		each(out, a.free, b.free, func(x, y uint64) uint64 { return x | y })
	case KindAnd:
		for i := range out {
			out[i] = a.at(i).and(b.at(i))
		}
	case KindOr:
		for i := range out {
			out[i] = a.at(i).or(b.at(i))
		}
	case KindEq:
		for i := range out {
			out[i] = a.at(i).eq(b.at(i))
		}
	case KindSelect:
		for i := range out {
			out[i] = a.at(i).choose(b.at(i), c.at(i))
		}
	case KindPermute:
		for i := range out {
			out[i] = a.permute(b.at(i))
		}
	case KindReduce:
		out.Fill(a.reduce(ReduceOp(op.param), uint(op.width)))
	default:
		mask := ones(uint(op.width))
		for i := range out {
			out[i] = 0
			if a.free[i]|b.free[i]|c.free[i] != 0 {
				out[i] = op.freeBits(a.at(i), b.at(i)) & mask
			}
		}
	}
}

func (p partialColumn) permute(index partial) uint64 {
	chosen := p.at(int(index.value % Lanes))
	var free uint64
	for lane := range index.lowChoices {
		free |= chosen.join(p.at(int(lane % Lanes)))
	}
	return free
}

func (p partialColumn) reduce(op ReduceOp, width uint) uint64 {
	total := p.at(0)
	for i := 1; i < Lanes; i++ {
		next := p.at(i)
		total = partial{op.combine(total.value, next.value, width), op.freeBits(total, next, width) & ones(width)}
	}
	return total.free
}
