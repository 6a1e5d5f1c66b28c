package meaning

import (
	"math/big"
	"sync"

	"github.com/difftest/difftest/internal/term"
)

func approximateSemantics() semanticTable {
	return semanticTable{
		"rcp":        bounded(term.Rcp),
		"rsq":        bounded(term.Rsq),
		"sqrt":       bounded(term.Sqrt),
		"log":        bounded(term.Log2),
		"exp":        bounded(term.Exp2),
		"sin":        periodic(term.SinTurns),
		"cos":        periodic(term.CosTurns),
		"trig_preop": trigPreop,
		"rsq_clamp": func(s *state) term.Term {
			d := bounded(term.Rsq)(s)
			limit := infinity(d).Sub(d.K(1))
			return number(largest, number(smallest, d, limit), negate(limit))
		},
	}
}

// f64Slack is the log of the error bound of the f64 approximations, in units in the last place.
const f64Slack = 29

// bounded is an approximation with an error bound. The f32 ones always flush.
func bounded(fn term.ApproxFn) semantic {
	return func(s *state) term.Term {
		s.flushAlways = s.width == 32
		a := s.input(0)
		d := a.Approx(fn)
		if s.RcpAway && fn == term.Rcp && s.width == 32 {
			d = powerOfTwo(a, 0).FDiv(magnitude(a), term.Round{Mode: term.Up}).Or(signedZero(a))
		}
		if s.Open {
			d = s.withinBound(d, isOrdinary(a).And(isOrdinary(d)))
		}
		return s.approximated(d, a)
	}
}

func isOrdinary(x term.Term) term.Term { return isFinite(x).And(isZero(x).Not()) }

func (s *state) withinBound(d, inexact term.Term) term.Term {
	step := d.K(1)
	if s.width == 64 {
		step = d.K(1 << f64Slack)
		free := s.licensed(Approx, inexact)
		d = free.Select(deposit(d, s.anything(64, free).Trunc(f64Slack), 0), d)
	}
	up := s.licensed(Approx, inexact.And(isFinite(d.Add(step))))
	down := s.licensed(Approx, inexact.And(up.Not()).And(step.ULe(magnitude(d))))
	return up.Select(d.Add(step), down.Select(d.Sub(step), d))
}

// periodic is sin or cos, for which the manuals give a few exact points and no bound.
func periodic(fn term.ApproxFn) semantic {
	return func(s *state) term.Term {
		a := s.input(0)
		d := a.Approx(fn)
		if free := s.licensed(Approx, isOrdinary(a).And(a.Ne(powerOfTwo(a, -2)))); free != s.no {
			belowTwo := s.anything(s.width, free).And(powerOfTwo(a, 1).Not())
			d = free.Select(belowTwo, d)
		}
		return s.approximated(d, a)
	}
}

func (s *state) approximated(d, a term.Term) term.Term {
	if s.flushAlways {
		return s.arithmetic(flushed(d), a)
	}
	return s.arithmetic(s.flushUnder(DenormalOutput, s.flushes(s.width, true), d), a)
}

// The hardware's table holds about this many bits of 2/π.
const (
	tableBits  = 1200
	tableWords = tableBits/64 + 1
)

// D = the 53 bits of 2/π that segment S1 needs for S0's exponent, scaled.
func trigPreop(s *state) term.Term {
	const shiftFrom, scaleFrom = 1077, 1968
	e := exponentField(s.src[0]).ZExt(32)
	start := amount(s.src[1], 32).Mul(e.K(53)).Add(e.K(shiftFrom).ULt(e).Select(e.Sub(e.K(shiftFrom)), e.K(0)))
	s.doubt(e.Eq(e.K(scaleFrom)), "trig_preop at the exponent where scaling starts")
	s.doubt(e.K(tableBits-53).ULt(start), "trig_preop past the end of its table")

	index, offset := start.LShr(e.K(6)), amount(start, 64)
	high, low := offset.K(0), offset.K(0)
	for i, word := range twoOverPi() {
		high = index.Eq(e.K(uint64(i))).Select(high.K(word), high)
		low = index.Eq(e.K(uint64(i-1))).Select(low.K(word), low)
	}
	segment := high.Shl(offset).Or(low.LShr(offset.K(64).Sub(offset))).Extract(11, 53).UIntToFloat(64, term.Round{})
	scale := e.K(scaleFrom).ULe(e).Select(e.K(128), e.K(0)).Sub(e.K(53)).Sub(start)
	return s.roundedBy(term.TowardZero, 64, func(r term.Round) term.Term { return segment.FScale(scale, r) })
}

// twoOverPi returns the fraction of 2/π, most significant word first, by Machin's formula.
var twoOverPi = sync.OnceValue(func() (words [tableWords]uint64) {
	const bits, guard = 64 * tableWords, 64
	arctanOfInverse := func(n int64) *big.Int {
		sum, power := new(big.Int), new(big.Int).Lsh(big.NewInt(1), bits+guard)
		power.Quo(power, big.NewInt(n))
		for k := int64(1); power.Sign() != 0; k += 2 {
			sum.Add(sum, new(big.Int).Quo(power, big.NewInt(k)))
			power.Quo(power, big.NewInt(-n*n))
		}
		return sum
	}
	quarterPi := new(big.Int).Lsh(arctanOfInverse(5), 2)
	quarterPi.Sub(quarterPi, arctanOfInverse(239))
	fraction := new(big.Int).Lsh(big.NewInt(1), 2*bits+guard-1)
	fraction.Quo(fraction, quarterPi)
	lowWord := new(big.Int).SetUint64(ones(64))
	for i := range words {
		word := new(big.Int).Rsh(fraction, uint(bits-64*(i+1)))
		words[i] = word.And(word, lowWord).Uint64()
	}
	return words
})
