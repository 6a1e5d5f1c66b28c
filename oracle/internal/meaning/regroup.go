package meaning

import "github.com/difftest/difftest/internal/term"

// weight bounds what any order of an expression's operations can do. An instruction with reassoc is taken to regroup all
// the arithmetic that feeds it, flagged or not: LLVM's folds have long asked the last instruction alone.
type weight struct {
	// size is what the expression would come to if nothing cancelled, as a double. Each rounding errs by a part of that.
	size term.Term
	// binades is how far from 1 a partial result can be.
	binades   term.Term
	roundings int
}

// These saturate a weight.
const mostBinades, mostRoundings = 1 << 12, 1 << 20

// unsigned returns the expression under any negations.
func (e *expression) unsigned() *expression {
	for e.role == negation {
		e = e.operands[0]
	}
	return e
}

// isRounded reports whether arithmetic gave the value.
func (e *expression) isRounded() bool { return e.unsigned().role.rounds() }

// mayBeRounded also looks through other operations, since a fold may find that they do nothing: minnum(x, x) is x.
func (e *expression) mayBeRounded() bool {
	return e.role.rounds() || e.operands != nil && e.weigh().roundings > 0
}

func larger(a, b term.Term) term.Term { return a.ULt(b).Select(b, a) }

func binadesOf(x term.Term) term.Term {
	exponent := exponentField(x).ZExt(16)
	return isZero(x).Select(exponent.K(0), absolute(exponent.Sub(exponent.K(uint64(bias(x))))))
}

func (a weight) plus(b weight) weight {
	return weight{a.size.FAdd(b.size, term.Round{}), larger(a.binades, b.binades).Add(a.binades.K(1)), a.roundings + b.roundings + 1}
}

func (a weight) times(b weight) weight {
	return weight{a.size.FMul(b.size, term.Round{}), a.binades.Add(b.binades).Add(a.binades.K(1)), a.roundings + b.roundings + 1}
}

// carried returns the weight of a function of e that has the same relative error, and that magnitude.
// The bound is of the first order, so it does not hold where e has lost half its bits.
func (e *expression) carried(size term.Term) weight {
	w := e.weigh()
	loss := w.size.FDiv(toDouble(magnitude(e.centre)), term.Round{})
	lost := powerOfTwo(loss, fractionBits(e.centre)/2-2).ULt(loss)
	return weight{size.FMul(loss, term.Round{}), lost.Select(w.binades.K(mostBinades), w.binades), w.roundings + 1}
}

func (e *expression) weigh() weight {
	if e.weight != nil {
		return *e.weight
	}
	own := weight{size: toDouble(magnitude(e.centre)), binades: binadesOf(e.centre)}
	w, x := own, e.operands
	switch e.role {
	case sum:
		w = x[0].weigh().plus(x[1].weigh())
	case product:
		w = x[0].weigh().times(x[1].weigh())
	case productSum:
		w = x[0].weigh().times(x[1].weigh()).plus(x[2].weigh())
	case quotient:
		divisor := toDouble(magnitude(x[1].centre))
		w = x[0].weigh().times(x[1].carried(powerOfTwo(divisor, 0).FDiv(divisor, term.Round{})))
	case reciprocal, root:
		w = x[0].carried(own.size)
	case scaling:
		w = x[0].carried(own.size)
		w.binades = w.binades.Add(binadesOf(x[0].centre)).Add(isZero(e.centre).Select(w.binades.K(mostBinades), own.binades))
	case negation, absoluteValue:
		w = x[0].weigh()
	case selection:
		pick, a, b := x[0].centre.Select, x[1].weigh(), x[2].weigh()
		w = weight{pick(a.size, b.size), pick(a.binades, b.binades), max(a.roundings, b.roundings)}
	default:
		w.size = toDouble(e.largest())
		for _, operand := range x {
			if operand.mayBeRounded() {
				other := operand.weigh()
				w = weight{larger(w.size, other.size), larger(w.binades, other.binades), max(w.roundings, other.roundings)}
			}
		}
	}
	limit := w.binades.K(mostBinades)
	w.binades, w.roundings = larger(w.binades, own.binades), min(w.roundings, mostRoundings)
	w.binades = limit.ULt(w.binades).Select(limit, w.binades)
	e.weight = &w
	return w
}

// regroupingError returns how far another order can take e, and where it may overflow or underflow on the way.
func (s *state) regroupingError(e *expression) (distance, extreme term.Term) {
	w, x := e.weigh(), e.centre
	room := w.binades.K(uint64(bias(x) - 2))
	flushes := s.flushes(x.Width(), false).Or(s.flushes(x.Width(), true)).Or(s.g.Bool(s.flushAlways))
	room = flushes.Select(room.Sub(room.K(uint64(fractionBits(x)))), room)
	relative := 2 * float64(w.roundings+1) * unit(x)
	return scaled(w.size, relative), room.ULt(w.binades).Or(isFinite(w.size).Not()).Or(s.g.Bool(relative > 0.25))
}
