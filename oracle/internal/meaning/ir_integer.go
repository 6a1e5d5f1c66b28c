package meaning

import (
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/term"
)

// irIntegerSemantics are IR's integer operations that no instruction matches,
// mostly because they can make poison.
func irIntegerSemantics() semanticTable {
	return semanticTable{
		"ir.add":  wrapping(term.Term.Add, addOverflows),
		"ir.sub":  wrapping(term.Term.Sub, subOverflows),
		"ir.mul":  wrapping(term.Term.Mul, mulOverflows),
		"ir.shl":  shifting(wrapping(term.Term.Shl, shlOverflows)),
		"ir.lshr": shifting(shiftRight(term.Term.LShr)),
		"ir.ashr": shifting(shiftRight(term.Term.AShr)),
		"ir.udiv": dividing(term.Term.UDiv, false),
		"ir.sdiv": dividing(term.Term.SDiv, true),
		"ir.urem": dividing(term.Term.URem, false),
		"ir.srem": dividing(term.Term.SRem, true),
		"ir.or": func(s *state) term.Term {
			if s.in.Has(prog.Disjoint) {
				s.poison = s.src[0].And(s.src[1]).NonZero()
			}
			return s.src[0].Or(s.src[1])
		},
		"ir.icmp": func(s *state) term.Term {
			if s.in.Has(prog.SameSign) {
				s.poison = signBit(s.src[0]).Xor(signBit(s.src[1]))
			}
			return compare(s)
		},
		"select": ternary(term.Term.Select),

		"ir.trunc": truncate,
		"ir.zext":  func(s *state) term.Term { return s.nonNegative(s.src[0]).ZExt(s.width) },
		"ir.sext":  func(s *state) term.Term { return s.src[0].SExt(s.width) },

		"ir.umin": unsigned(minimum),
		"ir.umax": unsigned(maximum),
		"ir.scmp": threeWay,
		"ir.ucmp": unsigned(threeWay),
		"ir.abs": func(s *state) term.Term {
			d := absolute(s.src[0])
			s.poison = s.src[1].And(signBit(d))
			return d
		},
		"ir.ctlz":  counting(term.Term.Clz),
		"ir.cttz":  counting(term.Term.Ctz),
		"ir.bswap": unary(swapBytes),
		"ir.fshl":  ternary(func(a, b, c term.Term) term.Term { n, rest := funnel(c); return a.Shl(n).Or(b.LShr(rest)) }),
		"ir.fshr":  ternary(func(a, b, c term.Term) term.Term { n, rest := funnel(c); return a.Shl(rest).Or(b.LShr(n)) }),

		"ir.sadd.sat": saturating(term.Term.Add, addOverflows),
		"ir.uadd.sat": unsigned(saturating(term.Term.Add, addOverflows)),
		"ir.ssub.sat": saturating(term.Term.Sub, subOverflows),
		"ir.usub.sat": binary(func(a, b term.Term) term.Term { return a.ULt(b).Select(a.K(0), a.Sub(b)) }),

		"ir.sshl.sat": shifting(saturating(term.Term.Shl, shlOverflows)),
		"ir.ushl.sat": shifting(unsigned(saturating(term.Term.Shl, shlOverflows))),

		// The low half of the product without carries.
		"clmul": binary(func(a, b term.Term) term.Term {
			d := a.K(0)
			for i := range a.Width() {
				d = d.Xor(b.Bit(i).Select(a.Shl(a.K(uint64(i))), a.K(0)))
			}
			return d
		}),

		"atomic.xchg":     binary(func(_, x term.Term) term.Term { return x }),
		"atomic.cmpxchg":  ternary(func(old, wanted, x term.Term) term.Term { return old.Eq(wanted).Select(x, old) }),
		"atomic.nand":     binary(func(old, x term.Term) term.Term { return old.And(x).Not() }),
		"atomic.inc":      binary(func(old, x term.Term) term.Term { return old.ULt(x).Select(old.Add(x.K(1)), x.K(0)) }),
		"atomic.dec":      binary(func(old, x term.Term) term.Term { return old.IsZero().Or(x.ULt(old)).Select(x, old.Sub(x.K(1))) }),
		"atomic.cond_sub": binary(func(old, x term.Term) term.Term { return old.ULt(x).Select(old, old.Sub(x)) }),

		"ir.sadd.overflow": withOverflow(term.Term.Add, addOverflows),
		"ir.uadd.overflow": unsigned(withOverflow(term.Term.Add, addOverflows)),
		"ir.ssub.overflow": withOverflow(term.Term.Sub, subOverflows),
		"ir.usub.overflow": unsigned(withOverflow(term.Term.Sub, subOverflows)),
		"ir.smul.overflow": withOverflow(term.Term.Mul, mulOverflows),
		"ir.umul.overflow": unsigned(withOverflow(term.Term.Mul, mulOverflows)),
	}
}

type (
	operation = func(a, b term.Term) term.Term
	overflows = func(a, b term.Term, signed bool) term.Term
)

func unsigned(meaning semantic) semantic {
	return func(s *state) term.Term {
		s.signed = false
		return meaning(s)
	}
}

func subOverflows(a, b term.Term, signed bool) term.Term {
	if signed {
		return signBit(a.Xor(b).And(a.Sub(b).Xor(a)))
	}
	return a.ULt(b)
}

func mulOverflows(a, b term.Term, signed bool) term.Term {
	fits := a.K(0)
	if signed {
		fits = signBit(a.Mul(b)).SExt(a.Width())
	}
	return mulHigh(a, b, signed).Ne(fits)
}

func shlOverflows(a, b term.Term, signed bool) term.Term {
	if signed {
		return a.Shl(b).AShr(b).Ne(a)
	}
	return a.Shl(b).LShr(b).Ne(a)
}

func wrapping(op operation, overflow overflows) semantic {
	return func(s *state) term.Term {
		a, b := s.src[0], s.src[1]
		if s.in.Has(prog.NUW) {
			s.poison = s.poison.Or(overflow(a, b, false))
		}
		if s.in.Has(prog.NSW) {
			s.poison = s.poison.Or(overflow(a, b, true))
		}
		return op(a, b)
	}
}

func saturating(op operation, overflow overflows) semantic {
	return func(s *state) term.Term {
		a, b := s.src[0], s.src[1]
		return overflow(a, b, s.signed).Select(additionLimit(a, s.signed), op(a, b))
	}
}

func withOverflow(op operation, overflow overflows) semantic {
	return func(s *state) term.Term {
		s.second = overflow(s.src[0], s.src[1], s.signed)
		return op(s.src[0], s.src[1])
	}
}

func shifting(shift semantic) semantic {
	return func(s *state) term.Term {
		s.poison = s.src[1].K(uint64(s.width - 1)).ULt(s.src[1])
		return shift(s)
	}
}

func shiftRight(op operation) semantic {
	return func(s *state) term.Term {
		if s.in.Has(prog.Exact) {
			s.poison = s.poison.Or(s.src[0].And(lowMask(s.src[1])).NonZero())
		}
		return op(s.src[0], s.src[1])
	}
}

func dividing(op operation, signed bool) semantic {
	return func(s *state) term.Term {
		a, b := s.src[0], s.src[1]
		s.Trap = s.Trap.Or(b.IsZero())
		if signed {
			s.Trap = s.Trap.Or(a.Eq(a.K(1 << (s.width - 1))).And(b.Not().IsZero()))
		}
		d := op(a, b)
		if s.in.Has(prog.Exact) {
			s.poison = d.Mul(b).Ne(a)
		}
		return d
	}
}

func truncate(s *state) term.Term {
	a := s.src[0]
	d := a.Trunc(s.width)
	if s.in.Has(prog.NUW) {
		s.poison = d.ZExt(a.Width()).Ne(a)
	}
	if s.in.Has(prog.NSW) {
		s.poison = s.poison.Or(d.SExt(a.Width()).Ne(a))
	}
	return d
}

func (s *state) nonNegative(x term.Term) term.Term {
	if s.in.Has(prog.NNeg) {
		s.poison = signBit(x)
	}
	return x
}

func threeWay(s *state) term.Term {
	a, b := s.src[0], s.src[1]
	return s.less(b, a).ZExt(s.width).Sub(s.less(a, b).ZExt(s.width))
}

// The second source says whether 0 gives poison.
func counting(count func(term.Term) term.Term) semantic {
	return func(s *state) term.Term {
		s.poison = s.src[1].And(s.src[0].IsZero())
		return count(s.src[0])
	}
}

func swapBytes(x term.Term) term.Term {
	d := x.Trunc(8)
	for low := 8; low < x.Width(); low += 8 {
		d = d.Concat(x.Extract(low, 8))
	}
	return d
}

// funnel returns a funnel shift's amount, and what that leaves of the width.
func funnel(c term.Term) (n, rest term.Term) {
	width := c.K(uint64(c.Width()))
	n = c.URem(width)
	return n, width.Sub(n)
}
