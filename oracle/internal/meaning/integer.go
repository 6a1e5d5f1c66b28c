package meaning

import (
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/term"
)

func integerSemantics() semanticTable {
	return semanticTable{
		"mov":     func(s *state) term.Term { return s.src[0] },
		"movk":    func(s *state) term.Term { return s.src[0] },
		"cmov":    func(s *state) term.Term { return s.src[1].Select(s.src[0], s.old) },
		"cselect": ternary(func(a, b, scc term.Term) term.Term { return scc.Select(a, b) }),
		"cndmask": ternary(func(a, b, bit term.Term) term.Term { return bit.Select(b, a) }),
		"swap":    func(s *state) term.Term { s.second = s.src[1]; return s.src[0] },
		"cmp":     compare,

		"add":       addOrSub(term.Term.Add),
		"sub":       addOrSub(term.Term.Sub),
		"lshl1_add": shiftAdd(1),
		"lshl2_add": shiftAdd(2),
		"lshl3_add": shiftAdd(3),
		"lshl4_add": shiftAdd(4),
		"add3":      ternary(func(a, b, c term.Term) term.Term { return a.Add(b).Add(c) }),
		"xad":       ternary(func(a, b, c term.Term) term.Term { return a.Xor(b).Add(c) }),
		"abs":       unary(absolute),
		"absdiff":   binary(func(a, b term.Term) term.Term { return absolute(a.Sub(b)) }),

		"mul":      binary(term.Term.Mul),
		"mul_hi":   func(s *state) term.Term { return mulHigh(s.src[0], s.src[1], s.signed) },
		"mul24":    func(s *state) term.Term { return s.accumulate(s.product(24)) },
		"mul_hi24": func(s *state) term.Term { return s.product(24).Extract(32, 32) },
		"mad":      func(s *state) term.Term { return s.accumulate(s.product(s.width)) },
		"mad16":    func(s *state) term.Term { return s.accumulate(s.product(16)) },
		"mad64":    mad64,
		"extend":   func(s *state) term.Term { return s.extend(s.src[0], s.width) },
		"lshl_add64": func(s *state) term.Term {
			by := amount(s.src[1], 8).ZExt(64)
			return s.src[0].Shl(by.ULe(by.K(4)).Select(by, by.K(0))).Add(s.src[2])
		},

		"min":    minimum,
		"max":    maximum,
		"min3":   func(s *state) term.Term { return s.lesser(s.lesser(s.src[0], s.src[1]), s.src[2]) },
		"max3":   func(s *state) term.Term { return s.greater(s.greater(s.src[0], s.src[1]), s.src[2]) },
		"minmax": func(s *state) term.Term { return s.greater(s.lesser(s.src[0], s.src[1]), s.src[2]) },
		"maxmin": func(s *state) term.Term { return s.lesser(s.greater(s.src[0], s.src[1]), s.src[2]) },
		"med3": func(s *state) term.Term {
			a, b, c := s.src[0], s.src[1], s.src[2]
			return s.greater(s.lesser(a, b), s.lesser(s.greater(a, b), c))
		},

		"sad":     func(s *state) term.Term { return s.accumulate(s.distances(32, false)) },
		"sad16":   func(s *state) term.Term { return s.accumulate(s.distances(16, false)) },
		"sad8":    func(s *state) term.Term { return s.accumulate(s.distances(8, false)) },
		"msad8":   func(s *state) term.Term { return s.accumulate(s.distances(8, true)) },
		"sad_hi8": func(s *state) term.Term { return s.accumulate(shiftLeft(s.distances(8, false), 16)) },
		"pack_saturated": func(s *state) term.Term {
			half := func(x term.Term) term.Term { return saturate(s.extend(x, 34), 16, s.signed) }
			return half(s.src[1]).Concat(half(s.src[0]))
		},
	}
}

// fit narrows an exact result, which is a signed number. SCC or the carry says
// that it did not fit, and clamp saturates it.
func (s *state) fit(exact term.Term) term.Term {
	d := exact.Trunc(s.width)
	if s.info.Is(prog.WritesSCC) || len(s.info.Results) == 2 {
		s.second = exact.Ne(s.extend(d, exact.Width()))
	}
	if s.in.Has(prog.Clamp) {
		s.clamped = true
		return saturate(exact, s.width, s.signed)
	}
	return d
}

func saturate(exact term.Term, width int, signed bool) term.Term {
	low, high := exact.K(0), exact.K(ones(width))
	if signed {
		high = exact.K(ones(width - 1))
		low = high.Not()
	}
	return exact.SLt(low).Select(low, high.SLt(exact).Select(high, exact)).Trunc(width)
}

// D = S0 ± S1, ± the carry if there is one.
func addOrSub(op func(a, b term.Term) term.Term) semantic {
	return func(s *state) term.Term {
		wide := s.width + 2
		exact := op(s.extend(s.src[0], wide), s.extend(s.src[1], wide))
		if s.n == 3 {
			exact = op(exact, s.src[2].ZExt(wide))
		}
		return s.fit(exact)
	}
}

// D = (S0 << n) + S1; bits that are shifted out count toward SCC.
func shiftAdd(n int) semantic {
	return func(s *state) term.Term { return s.fit(shiftLeft(s.src[0].ZExt(40), n).Add(s.src[1].ZExt(40))) }
}

func shiftLeft(x term.Term, n int) term.Term { return x.Shl(x.K(uint64(n))) }

func absolute(x term.Term) term.Term { return signBit(x).Select(x.Neg(), x) }

func mulHigh(a, b term.Term, signed bool) term.Term {
	if signed {
		return a.MulHiS(b)
	}
	return a.MulHiU(b)
}

// product multiplies the low bits of the first two sources, in 64 bits.
func (s *state) product(bits int) term.Term {
	return s.extend(s.src[0].Trunc(bits), 64).Mul(s.extend(s.src[1].Trunc(bits), 64))
}

// accumulate adds the third source, if there is one, to a 64-bit exact value.
func (s *state) accumulate(exact term.Term) term.Term {
	if s.n == 3 {
		exact = exact.Add(s.extend(s.src[2], 64))
	}
	return s.fit(exact)
}

// {carry, D} = S0 * S1 + S2, in 65 bits.
func mad64(s *state) term.Term {
	product, c := s.product(32), s.src[2]
	d, overflow := product.Add(c), addOverflows(product, c, s.signed)
	s.second, s.clamped = overflow, true
	if s.signed {
		s.second = overflow.Xor(signBit(d))
	}
	if s.in.Has(prog.Clamp) {
		return overflow.Select(additionLimit(product, s.signed), d)
	}
	return d
}

func addOverflows(a, b term.Term, signed bool) term.Term {
	sum := a.Add(b)
	if signed {
		return signBit(sum.Xor(a).And(sum.Xor(b)))
	}
	return sum.ULt(a)
}

// additionLimit is what a sum with the first operand a saturates to.
func additionLimit(a term.Term, signed bool) term.Term {
	all := a.K(ones(a.Width()))
	if !signed {
		return all
	}
	largest := all.LShr(a.K(1))
	return signBit(a).Select(largest.Not(), largest)
}

// distances sums |a - b| over the fields of the first two sources. With
// masked, fields where b is 0 do not count.
func (s *state) distances(bits int, masked bool) term.Term {
	sum := s.g.Const(64, 0)
	for low := 0; low < 32; low += bits {
		a, b := s.src[0].Extract(low, bits), s.src[1].Extract(low, bits)
		distance := a.ULt(b).Select(b.Sub(a), a.Sub(b))
		if masked {
			distance = b.IsZero().Select(b, distance)
		}
		sum = sum.Add(distance.ZExt(64))
	}
	return sum
}

func (s *state) less(a, b term.Term) term.Term {
	if s.signed {
		return a.SLt(b)
	}
	return a.ULt(b)
}

func (s *state) lesser(a, b term.Term) term.Term  { return s.less(a, b).Select(a, b) }
func (s *state) greater(a, b term.Term) term.Term { return s.less(b, a).Select(a, b) }

// D = the smaller; SCC = S0 < S1.
func minimum(s *state) term.Term {
	s.second = s.less(s.src[0], s.src[1])
	return s.lesser(s.src[0], s.src[1])
}

// D = the larger; SCC = S0 > S1.
func maximum(s *state) term.Term {
	a, b := s.src[0], s.src[1]
	s.second = s.less(b, a)
	if s.info.Is(prog.WritesSCC) && !s.in.Has(prog.DeadSCC) {
		s.doubt(a.Eq(b), "SCC of s_max with equal sources")
	}
	return s.greater(a, b)
}

func compare(s *state) term.Term {
	s.clamped = true // On a compare, clamp only makes exceptions signal.
	return s.compareBy(s.info.Pred | s.in.Pred)
}

func (s *state) compareBy(pred prog.Pred) term.Term {
	if s.isFloat[0] {
		return compareFloats(pred, s.input(0), s.input(1))
	}
	a, b := s.src[0], s.src[1]
	if pred <= prog.NE {
		return a.Eq(b).Xor(s.g.Bool(pred == prog.NE))
	}
	if s.signed = pred >= prog.SGT; s.signed {
		pred -= prog.SGT - prog.UGT
	}
	if pred == prog.UGT || pred == prog.ULE {
		a, b = b, a
	}
	return s.less(a, b).Xor(s.g.Bool(pred == prog.UGE || pred == prog.ULE))
}
