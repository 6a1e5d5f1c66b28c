package meaning

import (
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/term"
)

func bitSemantics() semanticTable {
	table := semanticTable{
		"not":    unary(term.Term.Not),
		"and_or": ternary(func(a, b, c term.Term) term.Term { return a.And(b).Or(c) }),
		"or3":    ternary(func(a, b, c term.Term) term.Term { return a.Or(b).Or(c) }),
		"xor3":   ternary(func(a, b, c term.Term) term.Term { return a.Xor(b).Xor(c) }),
		"bitop3": lookUpBits,
		"bfi":    ternary(func(a, b, c term.Term) term.Term { return a.And(b).Or(a.Not().And(c)) }),

		"shl":       binary(shl),
		"lshr":      binary(func(a, b term.Term) term.Term { return a.LShr(amount(b, a.Width())) }),
		"ashr":      binary(func(a, b term.Term) term.Term { return a.AShr(amount(b, a.Width())) }),
		"lshl_or":   ternary(func(a, b, c term.Term) term.Term { return shl(a, b).Or(c) }),
		"lshl_add":  ternary(func(a, b, c term.Term) term.Term { return shl(a, b).Add(c) }),
		"add_lshl":  ternary(func(a, b, c term.Term) term.Term { return shl(a.Add(b), c) }),
		"alignbit":  ternary(align),
		"alignbyte": ternary(func(a, b, c term.Term) term.Term { return align(a, b, shiftLeft(c, 3)) }),
		"perm":      ternary(permuteBytes),

		"bfm":         func(s *state) term.Term { return shl(lowMask(amount(s.src[0], s.width)), s.src[1]) },
		"bfe":         vectorField,
		"ubfe":        func(s *state) term.Term { s.signed = false; return vectorField(s) },
		"s_bfe":       scalarField,
		"sext8":       unary(func(a term.Term) term.Term { return a.Trunc(8).SExt(32) }),
		"sext16":      unary(func(a term.Term) term.Term { return a.Trunc(16).SExt(32) }),
		"pack_ll":     pack(0, 0),
		"pack_lh":     pack(0, 16),
		"pack_hl":     pack(16, 0),
		"pack_hh":     pack(16, 16),
		"pack_dwords": binary(func(a, b term.Term) term.Term { return b.Trunc(32).Concat(a.Trunc(32)) }),

		"bitset0": binary(func(a, old term.Term) term.Term { return old.And(shl(old.K(1), a).Not()) }),
		"bitset1": binary(func(a, old term.Term) term.Term { return old.Or(shl(old.K(1), a)) }),
		"bitcmp0": binary(func(a, b term.Term) term.Term { return a.LShr(amount(b, a.Width())).Bit(0).Not() }),
		"bitcmp1": binary(func(a, b term.Term) term.Term { return a.LShr(amount(b, a.Width())).Bit(0) }),

		"reverse":       unary(term.Term.Reverse),
		"count0":        func(s *state) term.Term { return s.src[0].Not().PopCount().Trunc(s.width) },
		"count1":        func(s *state) term.Term { return s.src[0].PopCount().Trunc(s.width) },
		"bcnt":          binary(func(a, b term.Term) term.Term { return a.PopCount().Add(b) }),
		"find0":         func(s *state) term.Term { return s.position(s.src[0].Not(), term.Term.Ctz) },
		"find1":         func(s *state) term.Term { return s.position(s.src[0], term.Term.Ctz) },
		"leading_zeros": func(s *state) term.Term { return s.position(s.src[0], term.Term.Clz) },
		"leading_signs": func(s *state) term.Term {
			return s.position(s.src[0].Xor(signBit(s.src[0]).SExt(s.src[0].Width())), term.Term.Clz)
		},
		"wqm":          unary(wholeQuads),
		"quadmask":     unary(quadMask),
		"bitreplicate": unary(replicateBits),
	}
	for name, op := range logicOps() {
		table[name] = binary(op)
		table[name+"_saveexec"] = combineWithExec(op, false)
		table[name+"_wrexec"] = combineWithExec(op, true)
	}
	return table
}

func logicOps() map[prog.Meaning]func(a, b term.Term) term.Term {
	return map[prog.Meaning]func(a, b term.Term) term.Term{
		"and":   term.Term.And,
		"or":    term.Term.Or,
		"xor":   term.Term.Xor,
		"nand":  func(a, b term.Term) term.Term { return a.And(b).Not() },
		"nor":   func(a, b term.Term) term.Term { return a.Or(b).Not() },
		"xnor":  func(a, b term.Term) term.Term { return a.Xor(b).Not() },
		"andn1": func(a, b term.Term) term.Term { return a.Not().And(b) },
		"andn2": func(a, b term.Term) term.Term { return a.And(b.Not()) },
		"orn1":  func(a, b term.Term) term.Term { return a.Not().Or(b) },
		"orn2":  func(a, b term.Term) term.Term { return a.Or(b.Not()) },
	}
}

// Each bit of D is bit 4 S0 + 2 S1 + S2 of the table S3.
func lookUpBits(s *state) term.Term {
	d := s.src[0].K(0)
	for row := range 8 {
		matches := s.src[3].Bit(row).SExt(d.Width())
		for i, x := range s.src[:3] {
			if row&(4>>i) == 0 {
				x = x.Not()
			}
			matches = matches.And(x)
		}
		d = d.Or(matches)
	}
	return d
}

// amount returns x modulo a power-of-two width, as a term of that width.
func amount(x term.Term, width int) term.Term {
	x = resize(x, width, false)
	return x.And(x.K(uint64(width - 1)))
}

func shl(a, b term.Term) term.Term { return a.Shl(amount(b, a.Width())) }

// lowMask is 2^n - 1.
func lowMask(n term.Term) term.Term { return n.K(0).Not().Shl(n).Not() }

func align(a, b, c term.Term) term.Term { return a.Concat(b).LShr(amount(c, 32).ZExt(64)).Trunc(32) }

func pack(lowFrom, highFrom int) semantic {
	return binary(func(a, b term.Term) term.Term { return b.Extract(highFrom, 16).Concat(a.Extract(lowFrom, 16)) })
}

// field extracts size bits of x from offset on, or as many as there are.
func (s *state) field(x, offset, size term.Term) term.Term {
	if !s.signed {
		return x.LShr(offset).And(lowMask(size))
	}
	width := x.K(uint64(x.Width()))
	unused := size.ULt(width).Select(width.Sub(size), x.K(0))
	return size.IsZero().Select(x.K(0), x.AShr(offset).Shl(unused).AShr(unused))
}

func vectorField(s *state) term.Term {
	return s.field(s.src[0], amount(s.src[1], s.width), amount(s.src[2], s.width))
}

func scalarField(s *state) term.Term {
	size := s.src[1].Extract(16, 7).ZExt(s.width)
	s.doubt(size.K(uint64(s.width)).ULe(size), "s_bfe with a width of the whole register or more")
	return s.field(s.src[0], amount(s.src[1], s.width), size)
}

// position counts zeros from one end of x, and gives -1 if x is 0.
func (s *state) position(x term.Term, count func(term.Term) term.Term) term.Term {
	return x.IsZero().Select(x.K(0).Not(), count(x)).Trunc(s.width)
}

func permuteBytes(a, b, selectors term.Term) term.Term {
	x, d := a.Concat(b), a.K(0)
	for low := 0; low < 32; low += 8 {
		sel := selectors.Extract(low, 8)
		picked := x.LShr(shiftLeft(sel.Trunc(3).ZExt(64), 3)).Trunc(8)
		sign := x.LShr(shiftLeft(sel.Trunc(2).ZExt(64), 4)).Bit(15).SExt(8)
		fixed := sel.Ne(sel.K(12)).SExt(8)
		d = deposit(d, sel.ULt(sel.K(8)).Select(picked, sel.ULt(sel.K(12)).Select(sign, fixed)), low)
	}
	return d
}

func wholeQuads(x term.Term) term.Term {
	pairs := x.Or(x.LShr(x.K(1)))
	lowest := pairs.Or(pairs.LShr(x.K(2))).And(x.K(0x1111111111111111))
	lowest = lowest.Or(shiftLeft(lowest, 1))
	return lowest.Or(shiftLeft(lowest, 2))
}

func quadMask(x term.Term) term.Term {
	d := x.Trunc(4).NonZero()
	for low := 4; low < x.Width(); low += 4 {
		d = x.Extract(low, 4).NonZero().Concat(d)
	}
	return d.ZExt(x.Width())
}

func replicateBits(x term.Term) term.Term {
	d := x.ZExt(64)
	for i, keep := range [...]uint64{0x0000ffff0000ffff, 0x00ff00ff00ff00ff, 0x0f0f0f0f0f0f0f0f, 0x3333333333333333, 0x5555555555555555} {
		d = d.Or(shiftLeft(d, 16>>i)).And(d.K(keep))
	}
	return d.Or(shiftLeft(d, 1))
}
