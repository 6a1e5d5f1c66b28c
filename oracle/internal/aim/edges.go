package aim

// Edge values are listed simplest first, which is the order in which a report tries them.

// The first so many edges are the corners: the ends of the integers' ranges, and a float of every class.
const integerCorners, floatCorners = 7, 18

func integerEdges(width int) []uint64 {
	top := uint64(1) << (width - 1)
	edges := []uint64{0, 1, ^uint64(0), 2, 3, top, top - 1, top + 1, ^uint64(1), 4, 7, 8, 15, 16, 24, 31, 32, 63, 64, 127, 128, 255, 256}
	// Exponents at which ldexp leaves a format's range.
	for _, n := range []uint64{14, 24, 126, 149, 1022} {
		edges = append(edges, -n)
	}
	for _, n := range []uint64{0x7fff, 0x8000, 0xffff, 0x10000, 0x800000, 0xffff0000, 0x80008000, 0x7fffffff, 1 << 31, 0xffffffff, 1 << 32} {
		if n < top {
			edges = append(edges, n)
		}
	}
	return edges
}

func floatEdges(width int) []uint64 {
	fraction, bias := fractionAndBias(width)
	unit := uint64(1) << fraction // the smallest normal, and one step of the exponent
	one, inf, sign := bias*unit, (2*bias+1)*unit, uint64(1)<<(width-1)
	var edges []uint64
	for _, x := range []uint64{
		0, one, one + unit, one - unit, one + unit + unit/2, inf, inf + unit/2, inf + unit/4, 1,
		unit - 1, unit / 2, unit, inf - 1, inf - unit, one + 1, one - 1, one - 2*unit, inf + unit - 1,
	} {
		edges = append(edges, x, x|sign)
	}
	return edges
}

func fractionAndBias(width int) (fraction int, bias uint64) {
	return [...]int{10, 23, 52}[width/32], [...]uint64{15, 127, 1023}[width/32]
}

var (
	floats = [3][]uint64{floatEdges(16), floatEdges(32), floatEdges(64)}

	integers = func() (byWidth [65][]uint64) {
		for width := 1; width <= 64; width++ {
			byWidth[width] = integerEdges(width)
		}
		return byWidth
	}()
)

// Simple lists values that are easy to read, for an input of that width.
func Simple(width int, float bool) []uint64 {
	switch {
	case float:
		return floats[width/32]
	case width == 32 || width == 64:
		return append(integers[width][:len(integers[width]):len(integers[width])], floats[width/32]...)
	}
	return integers[width]
}
