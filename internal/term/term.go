package term

import (
	"fmt"
	"strings"
)

// Term is a value in a Graph. Equal terms have equal values. The zero Term is not valid.
type Term struct {
	g  *Graph
	id uint32
}

// node's result is valid until the next term is built.
func (t Term) node() *node { return &t.g.nodes[t.id] }

func (t Term) first() Term  { return Term{t.g, t.node().a} }
func (t Term) second() Term { return Term{t.g, t.node().b} }
func (t Term) third() Term  { return Term{t.g, t.node().c} }

// Valid reports whether t is not the zero Term.
func (t Term) Valid() bool { return t.g != nil }

// ID returns a small positive number, unique in the graph and above those of t's operands.
func (t Term) ID() int { return int(t.id) }

// Graph returns the graph that owns t.
func (t Term) Graph() *Graph { return t.g }

// Width returns the number of bits in t.
func (t Term) Width() int { return int(t.node().width) }

// Kind returns t's operation.
func (t Term) Kind() Kind { return t.node().kind }

// Const returns t's value if it is a constant.
func (t Term) Const() (uint64, bool) {
	if n := t.node(); n.kind == KindConst {
		return n.value(), true
	}
	return 0, false
}

// K returns the constant v at t's width.
func (t Term) K(v uint64) Term { return t.g.Const(t.Width(), v) }

// IsVar reports whether t is a variable, which Lane is too.
func (t Term) IsVar() bool { return t.Kind() == KindVar }

// IsLane reports whether t is its graph's Lane.
func (t Term) IsLane() bool { return t.id == t.g.lane }

// Uniform reports whether t is known to be the same in all lanes of a wave.
func (t Term) Uniform() bool { return t.node().flags&varying == 0 }

// CrossLane reports whether t, or a term below it, reads other lanes than its own.
func (t Term) CrossLane() bool { return t.node().flags&crossLane != 0 }

// Operand returns operand i, for i below t.Kind().Operands(). The receiver of the method that
// builds a kind is its operand 0.
func (t Term) Operand(i int) Term {
	n := t.node()
	return Term{t.g, []uint32{n.a, n.b, n.c}[:n.kind.Operands()][i]}
}

// Low returns the lowest bit that a KindExtract takes.
func (t Term) Low() int { return int(t.node().param) }

// Round returns how a float operation rounds.
func (t Term) Round() Round { return unpackRound(t.node().param) }

// ApproxFn returns the function of a KindApprox.
func (t Term) ApproxFn() ApproxFn { return ApproxFn(t.node().param) }

// ReduceOp returns the operation of a KindReduce.
func (t Term) ReduceOp() ReduceOp { return ReduceOp(t.node().param) }

// String shows the top few levels of t, for debugging.
func (t Term) String() string {
	if !t.Valid() {
		return "invalid"
	}
	var b strings.Builder
	t.describe(&b, 6)
	return b.String()
}

func (t Term) describe(b *strings.Builder, depth int) {
	n := t.node()
	switch {
	case n.kind == KindConst:
		fmt.Fprintf(b, "%#x:%d", n.value(), n.width)
	case t.IsLane():
		b.WriteString("lane")
	case n.kind == KindVar:
		fmt.Fprintf(b, "v%d:%d", t.id, n.width)
	case depth == 0:
		fmt.Fprintf(b, "t%d:%d", t.id, n.width)
	default:
		fmt.Fprintf(b, "(%s:%d", n.kind, n.width)
		if n.param != 0 {
			fmt.Fprintf(b, "[%d]", n.param)
		}
		for i := range n.kind.Operands() {
			b.WriteByte(' ')
			t.Operand(i).describe(b, depth-1)
		}
		b.WriteByte(')')
	}
}

func (t Term) isConst() bool { return t.Kind() == KindConst }

// is reports whether t is the constant v.
func (t Term) is(v uint64) bool {
	n := t.node()
	return n.kind == KindConst && n.value() == v
}

// allOnes returns the largest value of t's width.
func (t Term) allOnes() uint64 { return ones(uint(t.node().width)) }

// match panics unless u can be an operand beside t.
func (t Term) match(u Term) {
	if t.g != u.g || t.node().width != u.node().width {
		panic(mismatchError{t, u})
	}
}

type mismatchError [2]Term

func (m mismatchError) Error() string {
	return fmt.Sprintf("term: operands differ in width or graph: %v and %v", m[0], m[1])
}

// ordered returns the operands of a commutative operation in their canonical order: a constant
// last, and otherwise the older first.
func ordered(t, u Term) (Term, Term) {
	t.match(u)
	if !u.isConst() && (t.isConst() || t.id > u.id) {
		return u, t
	}
	return t, u
}

func (t Term) unary(kind Kind) Term { return t.g.build(kind, t.Width(), 0, t.id, 0, 0) }

func (t Term) binary(kind Kind, u Term) Term { return t.g.build(kind, t.Width(), 0, t.id, u.id, 0) }
