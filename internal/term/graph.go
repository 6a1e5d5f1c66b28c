// Package term builds and evaluates graphs of bit-vector operations.
//
// A term is 1 to 64 bits wide and its value is always held zero-extended; width 1 is a boolean.
// Terms are shared and simplified as they are built, so two that are built alike are ==. Floats are
// bit patterns whose format follows from their width. An Evaluator computes 64 values of each term
// at a time: independent inputs, or the lanes of one wave if some term looks across lanes.
//
// Operands of the wrong width are a bug in the caller, and panic.
package term

import "fmt"

// Lanes is the number of slots in a Column, and of lanes in a wave.
const Lanes = 64

// Graph owns a set of terms. It is not safe for concurrent use.
type Graph struct {
	nodes []node // by id; nodes[0] stands for a missing operand
	lane  uint32 // id of the lane variable, or 0

	// table finds equal nodes by open addressing. Entries of other generations count as empty,
	// so emptying it takes no time.
	table      []entry
	generation uint32

	laneBits []uint32 // by id of a mask, the id of its LaneBit if that is known
}

type entry struct{ generation, id uint32 }

// node and header have four fields each, the most that the compiler keeps in registers.
type node struct {
	header
	a, b, c uint32 // ids of the operands; a constant holds its value in a and b
}

type header struct {
	kind  Kind
	width uint8
	param uint8 // the lowest bit extracted, a packed Round, an ApproxFn or a ReduceOp
	flags flags
}

type flags uint8

const (
	varying   flags = 1 << iota // may differ between the lanes of a wave
	crossLane                   // a cross-lane node is at or below this one
)

// A new graph's table has the size firstTable, since many hold one instruction. After Reset it has smallTable at most: enough
// for most cases, and small enough to stay in cache.
const firstTable, smallTable = 128, 2048

// NewGraph returns an empty graph.
func NewGraph() *Graph {
	g := &Graph{nodes: make([]node, 1, firstTable/2)}
	g.Reset()
	return g
}

// Reset forgets every term, which must not be used again, and keeps the memory.
func (g *Graph) Reset() {
	g.nodes = g.nodes[:1]
	g.laneBits = g.laneBits[:0]
	g.lane = 0
	g.emptyTable(min(max(cap(g.table), firstTable), smallTable))
}

// Len returns a number above the ID of every term so far.
func (g *Graph) Len() int { return len(g.nodes) }

// Const returns the low width bits of v.
func (g *Graph) Const(width int, v uint64) Term {
	checkWidth(width)
	v &= ones(uint(width))
	return g.intern(node{header: header{kind: KindConst, width: uint8(width)}, a: uint32(v), b: uint32(v >> 32)})
}

// Bool returns a constant of width 1.
func (g *Graph) Bool(v bool) Term { return g.Const(1, bit(v)) }

// Var returns a fresh variable. A uniform one has the same value in all lanes of a wave.
func (g *Graph) Var(width int, uniform bool) Term {
	checkWidth(width)
	n := node{header: header{kind: KindVar, width: uint8(width)}}
	if !uniform {
		n.flags = varying
	}
	g.nodes = append(g.nodes, n)
	return Term{g, uint32(len(g.nodes) - 1)}
}

// Lane returns the graph's 32-bit variable for the lane's number. Its values must be below 64, and
// must be the slot's own number when a cross-lane term is evaluated.
func (g *Graph) Lane() Term {
	if g.lane == 0 {
		g.lane = g.Var(32, false).id
	}
	return Term{g, g.lane}
}

// build returns the operation with no further simplification than the folding of constants.
// Missing operands are 0.
func (g *Graph) build(kind Kind, width int, param uint8, a, b, c uint32) Term {
	x, y, z := &g.nodes[a], &g.nodes[b], &g.nodes[c]
	if x.kind == KindConst && y.kind <= KindConst && z.kind <= KindConst {
		op := operation{kind: kind, width: uint8(width), inWidth: x.width, param: param}
		return g.Const(width, op.apply(x.value(), y.value(), z.value()))
	}
	return g.intern(node{header{kind, uint8(width), param, x.flags | y.flags | z.flags}, a, b, c})
}

func (g *Graph) intern(n node) Term {
	mask := uint64(len(g.table) - 1)
	i := n.hash() & mask
	for ; g.table[i].generation == g.generation; i = (i + 1) & mask {
		if id := g.table[i].id; g.nodes[id] == n {
			return Term{g, id}
		}
	}
	id := uint32(len(g.nodes))
	g.nodes = append(g.nodes, n)
	g.table[i] = entry{g.generation, id}
	if 2*len(g.nodes) > len(g.table) {
		g.growTable()
	}
	return Term{g, id}
}

func (g *Graph) emptyTable(size int) {
	if size > cap(g.table) {
		g.table = make([]entry, size)
	}
	g.table = g.table[:size]
	if g.generation++; g.generation == 0 {
		clear(g.table[:cap(g.table)])
		g.generation = 1
	}
}

func (g *Graph) growTable() {
	size := 2 * len(g.table)
	for size < 2*len(g.nodes) {
		size *= 2
	}
	g.emptyTable(size)
	mask := uint64(size - 1)
	for id := range g.nodes {
		n := &g.nodes[id]
		if n.kind == kindInvalid || n.kind == KindVar {
			continue
		}
		i := n.hash() & mask
		for g.table[i].generation == g.generation {
			i = (i + 1) & mask
		}
		g.table[i] = entry{g.generation, uint32(id)}
	}
}

func (n node) hash() uint64 {
	h := n.value() * 0x9e3779b97f4a7c15
	h ^= h>>32 ^ (uint64(n.kind) | uint64(n.width)<<8 | uint64(n.param)<<16 | uint64(n.c)<<24)
	return h * 0xbf58476d1ce4e5b9 >> 32
}

// value returns the value of a constant.
func (n node) value() uint64 { return uint64(n.a) | uint64(n.b)<<32 }

func checkWidth(width int) {
	if width < 1 || width > 64 {
		panic(widthError(width))
	}
}

// widthError is a panic value that is formatted late, which lets checkWidth be inlined.
type widthError int

func (w widthError) Error() string { return fmt.Sprintf("term: width %d is outside 1..64", int(w)) }
