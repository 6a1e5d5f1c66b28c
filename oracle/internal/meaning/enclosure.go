package meaning

import (
	"math"
	"slices"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/term"
)

// An enclosure holds every result that is allowed, and some that are not. From one float operation to the next it is
// an interval. All other operations see it as bits that may be anything, so a difference that passes through it can be
// refuted but never proved right.

// span is all that a value may be: its centre, or where it is loose any float from lo to hi, or where it is wild anything.
type span struct {
	centre, lo, hi term.Term
	loose, wild    term.Term
}

func exactly(x term.Term) span {
	no := x.Graph().Bool(false)
	return span{x, x, x, no, no}
}

func (p span) largest() term.Term { return ordered(largest, magnitude(p.lo), magnitude(p.hi)) }

func (p span) holdsZero() term.Term { return p.loose.And(signBit(p.lo.Xor(p.hi))) }

// unknown returns the bits that are not the same in all of the span.
func (p span) unknown() term.Term {
	differing := p.lo.Xor(p.hi)
	low := signBit(differing).Select(magnitude(p.lo.Or(p.hi)), differing)
	all := low.K(ones(low.Width()))
	mask := all.LShr(low.Clz()).Or(differing).Or(p.lo.Xor(p.centre))
	return p.wild.Select(all, p.loose.Select(mask, low.K(0)))
}

// isModerate is true of a float that is not zero, and whose reciprocal is far from overflow and underflow.
func isModerate(x term.Term) term.Term {
	return powerOfTwo(x, 3-bias(x)).ULe(magnitude(x)).And(magnitude(x).ULe(powerOfTwo(x, bias(x)-3)))
}

func toDouble(x term.Term) term.Term {
	if x.Width() == 64 {
		return x
	}
	return x.FConvert(64, term.Round{})
}

func scaled(double term.Term, factor float64) term.Term {
	return double.FMul(double.K(math.Float64bits(factor)), term.Round{})
}

// unit is the greatest distance between neighbouring normal floats, relative to their size.
func unit(x term.Term) float64 { return math.Ldexp(1, -fractionBits(x)) }

// spread adds all that lies within a distance, which is a double.
func (p *span) spread(distance term.Term) {
	move := func(end, by term.Term, direction term.Rounding) term.Term {
		moved := toDouble(end).FAdd(by, term.Round{Mode: direction})
		if end.Width() == 64 {
			return moved
		}
		return moved.FConvert(end.Width(), term.Round{Mode: direction})
	}
	p.lo, p.hi = move(p.lo, negate(distance), term.Down), move(p.hi, distance, term.Up)
}

// corners computes a way on each combination of its operands' ends.
func (s *state) corners(w way) (results []term.Term) {
	points := [][]term.Term{nil}
	for _, e := range w.operands {
		var longer [][]term.Term
		for _, point := range points {
			for _, end := range slices.Compact([]term.Term{e.lo, e.hi}) {
				longer = append(longer, append(slices.Clip(point), end))
			}
		}
		points = longer
	}
	for _, point := range points {
		results = append(results, w.on(s, point))
	}
	return results
}

// enclose gives e its span, and returns its bits. d is the result as written, on the centres of the sources.
func (s *state) enclose(e *expression, written way, d term.Term) term.Term {
	others, relative := s.otherWays(e), s.relativeError(e, d)
	regroups := e.flags&prog.Reassoc != 0 && e.role.rounds() && (e.role == productSum || slices.ContainsFunc(e.operands, (*expression).mayBeRounded))
	isLoose := func(operand *expression) bool { return operand.loose != s.no }
	if e.span = exactly(d); others == nil && relative == 0 && !regroups && !slices.ContainsFunc(e.operands, isLoose) {
		return d
	}
	p := &e.span
	if e.role == selection {
		pick, a, b := e.operands[0].centre.Select, e.operands[1], e.operands[2]
		p.lo, p.hi, p.loose, p.wild = pick(a.lo, b.lo), pick(a.hi, b.hi), pick(a.loose, b.loose), pick(a.wild, b.wild)
		return s.within(p)
	}
	unsure := s.hull(e, append([]way{written}, others...))
	if s.info.Does(prog.Bounded) {
		p.spread(scaled(toDouble(p.largest()), hardwareError(d)))
	}
	if relative != 0 {
		p.loose, unsure = s.g.Bool(true), unsure.Or(isModerate(d).Not())
		for _, operand := range e.operands {
			unsure = unsure.Or(isModerate(operand.centre).Not())
		}
		p.spread(scaled(toDouble(p.largest()), relative))
	}
	if regroups {
		distance, extreme := s.regroupingError(e)
		p.loose, unsure = s.g.Bool(true), unsure.Or(extreme)
		p.spread(distance)
	}
	p.wild = p.wild.Or(p.loose.And(unsure.Or(isFinite(p.lo).And(isFinite(p.hi)).Not())))
	// This stands for the licences on zeros and denormals, which the corners do not use.
	p.lo, p.hi = isTiny(p.lo).Select(negate(smallestNormal(d)), p.lo), isTiny(p.hi).Select(smallestNormal(d), p.hi)
	for _, w := range others { // The enclosure holds these already, but a proof needs an exact witness.
		p.centre = s.loose(1, FastMath, p.loose).Select(w.onCentres(s), p.centre)
	}
	return s.within(p)
}

// hull sets the span of e to what the ways give. It returns where that is too little, if the span is loose.
func (s *state) hull(e *expression, ways []way) (unsure term.Term) {
	p, unsure := &e.span, s.no
	mayFlush := func(x term.Term) term.Term { return s.flushes(x.Width(), false).Or(s.flushes(x.Width(), true)) }
	flushing := s.no
	var results []term.Term
	for _, w := range ways {
		results = append(results, s.corners(w)...)
		for i, operand := range w.operands {
			p.loose, p.wild = p.loose.Or(operand.loose), p.wild.Or(operand.wild)
			if x := operand.centre; s.isFloat[min(i, s.n-1)] {
				flushing = flushing.Or(mayFlush(x).And(isDenormal(x)))
				unsure = unsure.Or(isNaN(x))
			}
		}
	}
	unsure = unsure.Or(flushing)
	switch last := e.operands[len(e.operands)-1]; e.role {
	case quotient, reciprocal:
		unsure = unsure.Or(last.holdsZero())
	case absoluteValue:
		results = append(results, last.holdsZero().Select(last.lo.K(0), results[0]))
	default:
	}
	p.lo, p.hi = results[0], results[0]
	for _, x := range results {
		p.lo, p.hi, unsure = ordered(smallest, p.lo, x), ordered(largest, p.hi, x), unsure.Or(isFinite(x).Not())
		if len(ways) > 1 {
			differs := x.Ne(results[0]).And(isNaN(x).And(isNaN(results[0])).Not())
			p.loose = p.loose.Or(differs).Or(flushing).Or(mayFlush(x).And(isTiny(x)))
		}
	}
	return unsure
}

// within returns bits that may be anything in the span.
func (s *state) within(p *span) term.Term {
	p.lo, p.hi = p.loose.Select(p.lo, p.centre), p.loose.Select(p.hi, p.centre)
	if p.loose == s.no {
		return p.centre
	}
	return p.centre.Xor(s.loose(p.centre.Width(), 0, p.loose).And(p.unknown()))
}

func (r *Run) loose(width int, licence Licences, guard term.Term) term.Term {
	v := r.g.Var(width, false)
	r.Choices = append(r.Choices, Choice{Var: v, Guard: guard, Licence: licence, Loose: true})
	return v
}

// hardwareError is twice the relative error of rcp and its kin.
func hardwareError(x term.Term) float64 {
	if x.Width() == 64 {
		return math.Ldexp(unit(x), f64Slack+2)
	}
	return 2 * unit(x)
}

// relativeError is what afn, arcp and the contractions other than that of a*b+c allow the result d of e.
func (s *state) relativeError(e *expression, d term.Term) float64 {
	// LangRef gives afn no bound. This is far more than any expansion of the back end needs.
	approximate := max(math.Sqrt(unit(d))/2, hardwareError(d))
	last := e.operands[len(e.operands)-1]
	divides := e.role == quotient || e.role == reciprocal
	isContracted := func(operand *expression) bool {
		return operand.isRounded() && operand.unsigned().flags&prog.Contract != 0
	}
	narrows := e.role == conversion && s.isFloat[0] && last.centre.Width() > d.Width()
	switch contracts := e.flags&prog.Contract != 0; {
	case e.flags&prog.AFn != 0 && (divides || e.role == root || s.info.Does(prog.Bounded)):
		return approximate
	case contracts && divides && last.unsigned().role == root && isContracted(last): // to rsq
		return approximate
	case narrows && (e.flags&prog.AFn != 0 || contracts && (isContracted(last) || last.role == conversion)): // one rounding for two, or two for one
		return 2 * unit(d)
	case e.role == conversion && !narrows && isContracted(last): // The wider user may see the value before rounding.
		return unit(last.centre)
	case e.flags&prog.ARcp != 0 && e.role == quotient,
		contracts && (divides || e.role == product || e.role == root) && slices.ContainsFunc(e.operands, isContracted):
		return 4 * unit(d)
	}
	return 0
}
