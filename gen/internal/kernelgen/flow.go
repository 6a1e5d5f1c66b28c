package kernelgen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/difftest/difftest/gen/internal/choice"
)

// variable is a value that blocks assign.
type variable struct {
	typ
	// own is what its values may be, besides divergent.
	own traits
	// assigning and joining are sets of blocks.
	assigning, joining uint64
	// leaving holds its value at the end of each block.
	leaving []value
	// latch is set for a counter of the rounds of a loop: the block that counts.
	latch int
}

// flow fills a graph with instructions.
type flow struct {
	*builder
	graph     *graph
	variables []*variable
	// data counts the variables that are no counters, which come first.
	data int
	// finish ends a block that returns.
	finish func([]value)
	// sameWay is the share of branches that all lanes take alike.
	sameWay int
	phis    []phi
}

// phi is a line that is written once all blocks are.
type phi struct {
	line, block int
	name        string
	*variable
}

func label(block int) string {
	if block == 0 {
		return "entry"
	}
	return "b" + strconv.Itoa(block)
}

// flow writes a graph from the present block on, which must be the entry. It returns the variables' last values.
func (b *builder) flow(size int, types []typ, finish func([]value)) []value {
	jumps := 0
	if b.has(gotos) {
		jumps = b.Between(1, 3)
	}
	f := &flow{
		builder: b, graph: newGraph(b.Dice, size, jumps, b.has(loops)), finish: finish, data: len(types),
		sameWay: choice.Of(b.Dice, 0, 30, 30, 60, 100),
	}
	if b.has(manyWaves | oneItem) {
		f.sameWay = 100
	}
	f.plan(types)
	converged, kept := b.converged, b.kept
	b.inFlow = true
	dominators, pools := f.graph.dominators(), make([][]value, len(f.graph.blocks))
	var now []value
	for i := range f.graph.blocks {
		if b.kept = nil; i > 0 {
			b.lines = append(b.lines, label(i)+":")
			nearest := i - 1
			for dominators[i]>>nearest&1 == 0 {
				nearest--
			}
			b.pool, b.converged = slices.Clone(pools[nearest]), converged && (!f.graph.tangled || b.has(manyWaves))
		}
		now = f.fill(i)
		pools[i] = b.pool
	}
	f.writePhis()
	b.inFlow, b.kept, b.round = false, kept, value{}
	b.converged = converged && !slices.ContainsFunc(f.graph.blocks[:len(pools)-1], func(b *block) bool { return b.forward == nil })
	return now[:f.data]
}

func (f *flow) plan(types []typ) {
	blocks := f.graph.blocks
	for _, t := range types {
		v := &variable{typ: t, assigning: 1, latch: -1}
		if f.allows(loose) && f.OneIn(4) {
			v.own = loose
		}
		for i := 1; i < len(blocks)-1; i++ {
			if f.Percent(30 + 50/len(types)) {
				v.assigning |= 1 << i
			}
		}
		f.variables = append(f.variables, v)
	}
	// Every cycle goes back somewhere to its first block. The counter of that edge is reset only before it, so the cycle ends.
	for i, b := range blocks {
		if b.back >= 0 {
			t := choice.Of(f.Dice, i32, i32, i32, i32, i64, i16, i8)
			f.variables = append(f.variables, &variable{typ: t, assigning: 1 | 1<<i | 1<<f.graph.predecessors(b.back, false)[0], latch: i})
		}
	}
	for _, v := range f.variables {
		v.joining, v.leaving = f.graph.joins(v.assigning), make([]value, len(blocks))
	}
}

// fill writes a block, and returns the variables at its end.
func (f *flow) fill(at int) []value {
	now := make([]value, len(f.variables))
	for i, v := range f.variables {
		switch {
		case v.joining>>at&1 != 0:
			now[i] = value{v.typ, f.newName(), divergent | v.own}
			f.phis, f.lines = append(f.phis, phi{len(f.lines), at, now[i].text, v}), append(f.lines, "")
			f.pool = append(f.pool, now[i], now[i])
		case at > 0:
			now[i] = v.leaving[f.graph.predecessors(at, false)[0]]
		}
	}
	last := at == len(f.graph.blocks)-1
	f.round = value{}
	for i, v := range f.variables {
		if v.latch >= at && f.graph.blocks[v.latch].back <= at {
			f.round = now[i]
		}
	}
	switch {
	case at == 0 || last:
	case f.has(manyWaves) && !f.callee:
		f.tile()
	case f.has(oneItem) || f.OneIn(2):
		f.statement()
	case f.round.text == "" && f.OneIn(30):
		f.localArray()
	}
	for i, v := range f.variables {
		switch {
		case v.assigning>>at&1 == 0:
		case v.latch == at:
			now[i] = f.plain("add", now[i], number(v.typ, 1))
		case v.latch >= 0:
			now[i] = number(v.typ, 0)
		default:
			now[i] = f.without(loose&^v.own, func() value { return f.update(v.typ, now[i]) })
		}
		v.leaving[at] = now[i]
	}
	for _, v := range f.kept {
		if !f.callee {
			f.observe(v)
		}
	}
	if f.kept = nil; !last {
		f.leave(at, now)
	}
	return now
}

// update returns a variable's next value, which mostly depends on the last.
func (f *flow) update(t typ, old value) value {
	f.depth, f.budget = 1, max(f.budget, 2)
	switch {
	case old.text == "" || f.OneIn(4):
		return f.operand(t)
	case f.OneIn(3):
		return f.expression(t, 2)
	case t.isFloat():
		return f.floatOp(choice.Of(f.Dice, floatOps...), old, f.operand(t))
	}
	return f.op(f.word("add add sub mul xor xor or and"), old, f.operand(t))
}

// steering returns an exact value that is made by build, and is uniform as often as the graph wants.
func (f *flow) steering(build func() value) value {
	f.depth, f.budget = 1, max(f.budget, 2)
	if f.Percent(f.sameWay) {
		return f.without(loose|divergent, build)
	}
	return f.without(loose, build)
}

// condition returns a test that often goes either way.
func (f *flow) condition() value {
	return f.steering(func() value {
		switch t := f.anInt(); f.Below(4) {
		case 0:
			return f.icmp(f.word("ult slt ugt sge"), f.value(t), f.value(t))
		case 1:
			return f.icmp(f.word("eq ne"), f.plain("and", f.value(t), mask(t, 1, f.Below(min(t.bits, 3)))), number(t, 0))
		case 2:
			return f.value(i1)
		}
		return f.expression(i1, 2)
	})
}

func (f *flow) leave(at int, now []value) {
	b := f.graph.blocks[at]
	targets := make([]string, len(b.forward))
	for i, k := range f.permutation(len(targets)) {
		targets[i] = "label %" + label(b.forward[k])
	}
	switch {
	case b.back >= 0:
		counter := now[slices.IndexFunc(f.variables, func(v *variable) bool { return v.latch == at })]
		limit := number(counter.typ, f.Between(2, 4))
		if !f.OneIn(3) {
			limit = f.steering(func() value { return f.plain("and", f.value(counter.typ), number(counter.typ, 3)) })
		}
		again := f.emit(i1, limit.traits, "icmp %s %s, %s", f.word("ult ult slt ule"), counter, limit.text)
		if f.OneIn(3) {
			again = f.plain("and", again, f.condition())
		}
		if f.OneIn(3) {
			f.line("br %s, %s, label %%%s", f.plain("xor", again, number(i1, 1)), targets[0], label(b.back))
		} else {
			f.line("br %s, label %%%s, %s", again, label(b.back), targets[0])
		}
	case len(targets) == 0:
		f.finish(now[:f.data])
	case len(targets) == 1:
		f.line("br %s", targets[0])
	case len(targets) == 2:
		f.line("br %s, %s, %s", f.condition(), targets[0], targets[1])
	default:
		t := choice.Of(f.Dice, i32, i32, i32, i8, i64)
		selector := f.steering(func() value { return f.plain("and", f.value(t), number(t, 7)) })
		var cases []string
		for i, k := range f.permutation(8)[:min(len(targets)-1, 8)] {
			cases = append(cases, fmt.Sprintf("%s, %s", number(t, k), targets[i+1]))
		}
		f.line("switch %s, %s [ %s ]", selector, targets[0], strings.Join(cases, " "))
	}
}

func (f *flow) writePhis() {
	for _, p := range f.phis {
		var sources []string
		for _, from := range f.graph.predecessors(p.block, true) {
			sources = append(sources, "[ "+p.leaving[from].text+", %"+label(from)+" ]")
		}
		f.lines[p.line] = "  " + p.name + " = phi " + p.String() + " " + strings.Join(sources, ", ")
	}
}
