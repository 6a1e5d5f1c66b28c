package smt

import "github.com/difftest/difftest/internal/term"

// reductions say how the values x and y of two lanes combine.
var reductions = [...]string{
	term.ReduceAdd:  "(bvadd x y)",
	term.ReduceAnd:  "(bvand x y)",
	term.ReduceOr:   "(bvor x y)",
	term.ReduceXor:  "(bvxor x y)",
	term.ReduceUMin: "(ite (bvult x y) x y)",
	term.ReduceUMax: "(ite (bvult x y) y x)",
	term.ReduceSMin: "(ite (bvslt x y) x y)",
	term.ReduceSMax: "(ite (bvslt x y) y x)",
}

func (q *query) crossLaneExpression(t term.Term, lane int) string {
	lanes := q.names(t.Operand(0), term.Lanes)
	switch t.Kind() {
	case term.KindBallot:
		return call("concat", reversed(lanes)...)
	case term.KindPermute:
		return chooseLane(lanes, q.name(t.Operand(1), lane), t.Operand(1).Width())
	default:
		return combine(lanes, func(a, b string) string {
			return call("let", "("+call("x", a)+call("y", b)+")", reductions[t.ReduceOp()])
		})
	}
}

// chooseLane halves the candidates with each bit of the index.
func chooseLane(candidates []string, index string, indexWidth int) string {
	for bit := 0; bit < indexWidth && len(candidates) > 1; bit++ {
		odd := isSet(extract(index, bit, 1))
		for i := range len(candidates) / 2 {
			candidates[i] = ite(odd, candidates[2*i+1], candidates[2*i])
		}
		candidates = candidates[:len(candidates)/2]
	}
	return candidates[0]
}
