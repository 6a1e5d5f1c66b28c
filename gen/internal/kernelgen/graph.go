package kernelgen

import (
	"slices"

	"github.com/difftest/difftest/gen/internal/choice"
)

// graph is a flow graph. Every block is reached from the first by edges to later blocks, and the last one is the exit.
type graph struct {
	choice.Dice
	blocks []*block
	// tangled is set unless the graph is made of nested ifs alone.
	tangled bool
}

type block struct {
	// forward holds later blocks. Without any, and without being the exit, the block returns.
	forward []int
	// back is the start of a loop that the block may go round again, or -1.
	back int
}

func (g *graph) add() int {
	g.blocks = append(g.blocks, &block{back: -1})
	return len(g.blocks) - 1
}

func (g *graph) link(from, to int) {
	if b := g.blocks[from]; !slices.Contains(b.forward, to) {
		b.forward = append(b.forward, to)
	}
}

// after adds a block that follows some others.
func (g *graph) after(blocks ...int) int {
	next := g.add()
	for _, from := range blocks {
		g.link(from, next)
	}
	return next
}

// newGraph nests ifs, switches and loops, and then adds so many jumps that respect none of them.
func newGraph(d choice.Dice, size, jumps int, loops bool) *graph {
	g := &graph{Dice: d}
	for last := g.add(); len(g.blocks) < size; {
		last = g.construct(last, size, loops)
	}
	for range jumps {
		g.jump(loops)
	}
	return g
}

// body continues from a block with a construct or with none, and returns the block in which that ends.
func (g *graph) body(first, size int, loops bool) int {
	if len(g.blocks) < size && g.OneIn(2) {
		return g.construct(first, size, loops)
	}
	return first
}

func (g *graph) construct(first, size int, loops bool) int {
	arm := func() int { return g.body(g.after(first), size, loops) }
	switch kind := g.Weighted(4, 4, 1, 5, 2); {
	case kind == 1:
		return g.after(arm(), arm())
	case kind == 2:
		g.tangled = true
		return g.after(arm(), arm(), choice.Of(g.Dice, func() int { return first }, arm)())
	case kind >= 3 && loops:
		g.tangled = true
		header := g.after(first)
		exits := []int{header}
		if kind == 4 { // It is also left at its top.
			exits = append(exits, g.body(g.after(header), size, loops))
		} else {
			exits[0] = g.body(header, size, loops)
		}
		g.blocks[exits[len(exits)-1]].back = header
		return g.after(exits...)
	}
	return g.after(arm(), first)
}

// jump adds a break, a continue, a goto or a return.
func (g *graph) jump(loops bool) {
	g.tangled = true
	last := len(g.blocks) - 1
	at := g.Below(last)
	switch from := g.blocks[at]; {
	case loops && at > 0 && from.back < 0 && len(from.forward) == 1 && g.OneIn(3):
		from.back = g.Between(1, at)
	case from.back >= 0:
	case len(from.forward) == 1 && len(g.predecessors(from.forward[0], false)) > 1 && g.OneIn(4):
		from.forward = nil
	case len(from.forward) > 0:
		g.link(at, g.Between(at+1, last))
	}
}

func (g *graph) predecessors(to int, backward bool) (blocks []int) {
	for i, b := range g.blocks {
		if slices.Contains(b.forward, to) || backward && b.back == to {
			blocks = append(blocks, i)
		}
	}
	return blocks
}

// dominators returns the set of each block's, with a bit for each.
func (g *graph) dominators() []uint64 {
	sets := slices.Repeat([]uint64{^uint64(0)}, len(g.blocks))
	sets[0] = 1
	for changed := true; changed; {
		changed = false
		for i := 1; i < len(sets); i++ {
			set := ^uint64(0)
			for _, from := range g.predecessors(i, true) {
				set &= sets[from]
			}
			set |= 1 << i
			sets[i], changed = set, changed || set != sets[i]
		}
	}
	return sets
}

// joins returns the blocks that need a PHI for a variable that a set of blocks assigns.
func (g *graph) joins(assigning uint64) (phis uint64) {
	const unknown = -1
	leaving := slices.Repeat([]int{unknown}, len(g.blocks)) // the block whose value each one passes on
	leaving[0] = 0
	for changed := true; changed; {
		changed = false
		for i := 1; i < len(leaving); i++ {
			arriving := unknown
			for _, from := range g.predecessors(i, true) {
				if other := leaving[from]; arriving == unknown {
					arriving = other
				} else if other != unknown && other != arriving {
					phis |= 1 << i
				}
			}
			if (phis|assigning)>>i&1 != 0 {
				arriving = i
			}
			leaving[i], changed = arriving, changed || arriving != leaving[i]
		}
	}
	return phis
}
