package term_test

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/internal/term/termtest"
)

// program is a random expression, kept as it was asked for beside the terms that it simplified to.
type program struct {
	rng    *rand.Rand
	graph  *term.Graph
	theme  []string // the names that operations are drawn from; all if empty
	values []value  // operands first
}

type value struct {
	term     term.Term
	op       termtest.Op // no Build for a variable or constant
	operands []int
}

// themes keep a program to a few operations, since rules fire on coincidences.
var themes = [][]string{
	nil,
	{"and", "or", "xor", "not"},
	{"add", "sub", "neg", "mul"},
	{"extract", "concat", "zext", "sext"},
	{"extract", "concat", "zext", "sext", "shl", "lshr", "ashr", "and", "or", "xor"},
	{"select", "not", "eq", "ne", "ult", "ule", "slt", "zext", "and", "lshr"},
	{"lanebit", "ballot", "and", "or", "xor", "not", "select", "extract", "concat", "zext", "sext"},
	{"lanebit", "ballot", "extract", "concat", "not"},
	{"permute", "reduce", "ballot", "reverse", "add"},
}

func newProgram(rng *rand.Rand, g *term.Graph) *program {
	g.Reset()
	p := &program{rng: rng, graph: g, theme: themes[rng.IntN(len(themes))]}
	p.values = append(p.values, value{term: g.Lane()})
	for range 4 {
		p.grow([]int{1, 16, 32, 64, termtest.Width(rng)}[rng.IntN(5)], 4)
	}
	return p
}

// grow returns the index of an old or new value of the width.
func (p *program) grow(width, depth int) int {
	if p.rng.IntN(2+depth/2) == 0 {
		for i, v := range slices.Backward(p.values) {
			if v.term.Width() == width && p.rng.IntN(2) == 0 {
				return i
			}
		}
	}
	var v value
	ops := p.ops(width)
	switch leaf := depth == 0 || len(ops) == 0 || p.rng.IntN(4) == 0; {
	case leaf && p.rng.IntN(2) == 0:
		v.term = p.graph.Const(width, termtest.Value(p.rng, width))
	case leaf:
		v.term = p.graph.Var(width, p.rng.IntN(3) == 0)
	default:
		v.op = ops[p.rng.IntN(len(ops))]
		var operands []term.Term
		for _, w := range v.op.Widths {
			i := p.grow(w, depth-1)
			v.operands, operands = append(v.operands, i), append(operands, p.values[i].term)
		}
		v.term = v.op.Build(operands)
	}
	p.values = append(p.values, v)
	return len(p.values) - 1
}

func (p *program) ops(width int) []termtest.Op {
	return slices.DeleteFunc(termtest.Ops(p.rng, width), func(op termtest.Op) bool {
		name, _, _ := strings.Cut(op.Name, " ")
		return p.theme != nil && !slices.Contains(p.theme, name)
	})
}

func (p *program) terms() []term.Term {
	var terms []term.Term
	for _, v := range p.values {
		terms = append(terms, v.term)
	}
	return terms
}

// evaluate plans all of p's terms and runs them on a random wave.
func (p *program) evaluate(e *term.Evaluator) {
	e.Plan(p.terms()...)
	termtest.FillWave(p.rng, e)
	e.Run()
}

// forPrograms calls check with n programs, times the effort asked for.
func forPrograms(n int, check func(p *program)) {
	rng, g := rand.New(rand.NewPCG(5, uint64(n))), term.NewGraph()
	for range n * *effort {
		check(newProgram(rng, g))
	}
}
