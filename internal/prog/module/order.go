package module

import "slices"

// Schedule is an order of a function's blocks in which lanes that have parted meet again as early as they can, if the
// first place that any lane waits at is always run next.
type Schedule struct {
	// Places holds each reachable block once, and each loop's header once more, after the loop's last block. Lanes
	// that go round wait there for the others.
	Places []Place
	// first and again are indices of Places, by block.
	first, again []int
}

// Place is where lanes wait to run a block.
type Place struct {
	Block *Block
	// Again marks the end of a loop.
	Again bool
}

// Start returns the place of a block.
func (s *Schedule) Start(b *Block) int { return s.first[b.Index] }

// Target returns where lanes wait that go from one block to another.
func (s *Schedule) Target(from, to *Block) int {
	if s.first[to.Index] <= s.first[from.Index] {
		return s.again[to.Index]
	}
	return s.first[to.Index]
}

// NewSchedule orders the blocks of a defined function. Irreducible cycles get one of their entries as header. With
// mirrored, the two sides of each branch change places.
func NewSchedule(f *Func, mirrored bool) *Schedule {
	n := len(f.Blocks)
	s := &Schedule{first: make([]int, n), again: make([]int, n)}
	o := orderer{s, mirrored, make([]int, n), make([]int, n), 0}
	o.place(f.Blocks[:1], 0)
	return s
}

type orderer struct {
	*Schedule
	mirrored bool
	// depth is the nesting at which a block is yet to be placed, or -1 once it is.
	depth  []int
	number []int // in the search for cycles; 0 is not yet seen, -1 is done
	count  int
}

// place orders the blocks of one depth that the roots reach.
func (o *orderer) place(roots []*Block, depth int) {
	var cycles [][]*Block
	var stack []*Block
	for _, root := range roots {
		if o.depth[root.Index] == depth && o.number[root.Index] == 0 {
			o.findCycles(root, depth, &stack, &cycles)
		}
	}
	for _, cycle := range slices.Backward(cycles) {
		header := cycle[0]
		for _, b := range cycle {
			o.depth[b.Index], o.number[b.Index] = depth+1, 0
		}
		o.depth[header.Index], o.first[header.Index] = -1, len(o.Places)
		o.Places = append(o.Places, Place{Block: header})
		if len(cycle) > 1 || slices.Contains(header.Successors(), header) {
			o.place(header.Successors(), depth+1)
			o.again[header.Index], o.Places = len(o.Places), append(o.Places, Place{header, true})
		}
	}
}

// findCycles is Tarjan's search for strongly connected components. It finds later ones first.
func (o *orderer) findCycles(b *Block, depth int, stack *[]*Block, cycles *[][]*Block) (lowest int) {
	o.count++
	o.number[b.Index], lowest = o.count, o.count
	bottom := len(*stack)
	*stack = append(*stack, b)
	successors := slices.Clone(b.Successors())
	if !o.mirrored {
		slices.Reverse(successors)
	}
	for _, next := range successors {
		switch number := o.number[next.Index]; {
		case o.depth[next.Index] != depth || number < 0:
		case number == 0:
			lowest = min(lowest, o.findCycles(next, depth, stack, cycles))
		default:
			lowest = min(lowest, number)
		}
	}
	if lowest == o.number[b.Index] {
		cycle := slices.Clone((*stack)[bottom:])
		for _, member := range cycle {
			o.number[member.Index] = -1
		}
		*stack, *cycles = (*stack)[:bottom], append(*cycles, cycle)
	}
	return lowest
}
