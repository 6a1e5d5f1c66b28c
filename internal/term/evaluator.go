package term

import "slices"

// Column holds 64 values of one term: independent cases, or the lanes of a wave.
type Column [Lanes]uint64

// Fill sets every slot to v.
func (c *Column) Fill(v uint64) {
	for i := 0; i < Lanes; i += 4 {
		c[i], c[i+1], c[i+2], c[i+3] = v, v, v, v
	}
}

// Evaluator computes the columns of terms. The zero value is ready for Plan, and once it has grown
// it allocates nothing. The columns that it returns are valid until the next Plan, and only those
// from Set and SetFree may be written.
type Evaluator struct {
	graph  *Graph
	stepOf []uint32 // by term id; 0 if the term is not planned
	steps  []step   // steps[0] stands for a missing operand
	values []Column // by step
	free   []Column // by step; meaningful where the step's hasFree is set
	vars   []Term

	crossLane bool
	run       uint32 // the number of the coming Run
	none      Column // all zero
	unused    Column // takes the values of variables that no root needs
}

type step struct {
	operation
	a, b, c uint32 // steps of the operands
	changed uint32 // the last run in which the value may have changed
	hasFree bool
}

// Plan schedules the roots and all that they need, and forgets earlier values: every variable
// starts as 0 with no free bits. Zero Terms among the roots are ignored.
func (e *Evaluator) Plan(roots ...Term) {
	e.stepOf, e.graph = markReachable(e.stepOf, roots)
	e.steps = append(e.steps[:0], step{})
	e.vars = e.vars[:0]
	e.crossLane = false
	e.run = 1
	steps := 1
	for _, marked := range e.stepOf {
		steps += int(min(marked, 1))
	}
	e.steps, e.values = slices.Grow(e.steps, steps), slices.Grow(e.values[:0], steps)[:steps]
	for id, marked := range e.stepOf {
		if marked != 0 {
			e.stepOf[id] = e.schedule(Term{e.graph, uint32(id)})
		}
	}
}

func (e *Evaluator) schedule(t Term) uint32 {
	n := t.node()
	if n.kind == KindZExt {
		return e.stepOf[n.a] // Values are held zero-extended already.
	}
	at := len(e.steps)
	s := step{operation: operation{kind: n.kind, width: n.width, param: n.param}, changed: e.run}
	switch n.kind {
	case KindConst:
		e.values[at].Fill(n.value())
	case KindVar:
		e.values[at] = Column{}
		e.vars = append(e.vars, t)
	default:
		s.inWidth = t.first().node().width
		s.a, s.b, s.c = e.stepOf[n.a], e.stepOf[n.b], e.stepOf[n.c]
		e.crossLane = e.crossLane || n.kind.IsCrossLane()
	}
	e.steps = append(e.steps, s)
	return uint32(at)
}

// Vars returns the planned variables, Lane included, in the order of their IDs.
func (e *Evaluator) Vars() []Term { return e.vars }

// Has reports whether t is planned.
func (e *Evaluator) Has(t Term) bool {
	return t.g == e.graph && int(t.id) < len(e.stepOf) && e.stepOf[t.id] != 0
}

// CrossLane reports whether a planned term reads other lanes. If so, the slots must be filled as one
// wave: Lane with each slot's number, and a uniform variable with one value.
func (e *Evaluator) CrossLane() bool { return e.crossLane }

// Set returns the column of the variable v, with its present values, and marks it as changed for the
// next Run. The caller fills it with values that fit v's width. If v is not planned, they are ignored.
func (e *Evaluator) Set(v Term) *Column {
	if !e.hasVar(v) {
		return &e.unused
	}
	at := e.stepOf[v.id]
	e.steps[at].changed = e.run
	return &e.values[at]
}

func (e *Evaluator) hasVar(v Term) bool {
	if !v.IsVar() {
		panic("term: not a variable: " + v.String())
	}
	return e.Has(v)
}

// Run computes the terms that depend on a variable which was Set since the last Run, or all of them
// after Plan.
func (e *Evaluator) Run() {
	steps, values, run := e.steps, e.values, e.run
	for at := range steps {
		s := &steps[at]
		if s.a != 0 && (steps[s.a].changed == run || steps[s.b].changed == run || steps[s.c].changed == run) {
			s.changed = run
			s.applyColumns(&values[at], &values[s.a], &values[s.b], &values[s.c])
		}
	}
	e.run++
}

// RunFirst is Run for slot 0 alone, with no term that reads other lanes. A Run after it needs every
// variable Set anew.
func (e *Evaluator) RunFirst() {
	values := e.values
	for at := range e.steps {
		if s := &e.steps[at]; s.a != 0 {
			values[at][0] = s.apply(values[s.a][0], values[s.b][0], values[s.c][0])
		}
	}
}

// Value returns the column of a planned term, as of the last Run.
func (e *Evaluator) Value(t Term) *Column { return &e.values[e.planned(t)] }

func (e *Evaluator) planned(t Term) uint32 {
	if !e.Has(t) {
		panic("term: not planned: " + t.String())
	}
	return e.stepOf[t.id]
}
