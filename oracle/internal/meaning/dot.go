package meaning

import (
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/term"
)

// fieldSemantics are the operations on the bytes, nibbles or halves of a word.
func fieldSemantics() semanticTable {
	table := semanticTable{
		"fdot2": floatDot,
		"qsad":  slidingDistances(false),
		"mqsad": slidingDistances(true),
		// Each byte of D is (S0 + S1 + bit 0 of S2) / 2.
		"lerp": ternary(func(a, b, c term.Term) term.Term {
			d := a
			for low := 0; low < 32; low += 8 {
				sum := a.Extract(low, 8).ZExt(9).Add(b.Extract(low, 8).ZExt(9)).Add(c.Bit(low).ZExt(9))
				d = deposit(d, sum.Extract(1, 8), low)
			}
			return d
		}),
		"saturate_bytes": unary(func(a term.Term) term.Term {
			return saturate(a.Extract(16, 16), 8, false).Concat(saturate(a.Trunc(16), 8, false))
		}),
		"ashr_pack_i8": shiftAndPack(true),
		"ashr_pack_u8": shiftAndPack(false),
		// Byte S1 of S2 becomes S0, rounded and saturated.
		"insert_byte": func(s *state) term.Term {
			at := shiftLeft(amount(s.src[1], 4).ZExt(32), 3)
			value := s.input(0).FRoundInt(term.NearestEven).FloatToUInt(8).ZExt(32)
			return s.src[2].And(at.K(0xff).Shl(at).Not()).Or(value.Shl(at))
		},
	}
	for count, bits := range map[prog.Meaning]int{"2": 16, "4": 8, "8": 4} {
		for prefix, signed := range map[prog.Meaning]bool{"udot": false, "sdot": true} {
			table[prefix+count] = func(s *state) term.Term {
				is := s.g.Bool(signed)
				return s.dot(bits, signed, s.src[0], is, s.src[1], is, s.src[2], s.clampSource(3))
			}
		}
		if bits == 16 {
			continue
		}
		table["sudot"+count] = func(s *state) term.Term {
			isSigned := func(i int) term.Term { return s.g.Bool(s.in.Args[i].Mods&prog.Neg != 0) }
			return s.dot(bits, true, s.src[0], isSigned(0), s.src[1], isSigned(1), s.src[2], s.clampSource(3))
		}
		table["ir.sudot"+count] = func(s *state) term.Term {
			return s.dot(bits, true, s.src[1], s.src[0], s.src[3], s.src[2], s.src[4], s.src[5])
		}
	}
	return table
}

// clampSource returns an intrinsic's operand i, which stands for the instruction's clamp.
func (s *state) clampSource(i int) term.Term {
	if s.n > i {
		return s.src[i]
	}
	return s.g.Bool(s.in.Has(prog.Clamp))
}

func (s *state) dot(bits int, signed bool, a, aSigned, b, bSigned, c, clamp term.Term) term.Term {
	field := func(x, isSigned term.Term, low int) term.Term {
		return isSigned.Select(x.Extract(low, bits).SExt(64), x.Extract(low, bits).ZExt(64))
	}
	sum := resize(c, 64, signed)
	for low := 0; low < 32; low += bits {
		sum = sum.Add(field(a, aSigned, low).Mul(field(b, bSigned, low)))
	}
	s.clamped = true
	return clamp.Select(saturate(sum, 32, signed), sum.Trunc(32))
}

// The manuals do not say where the sum is rounded. Here it is once, for the intrinsic and the instruction alike.
func floatDot(s *state) term.Term {
	var nearest term.Round
	sum := s.src[2].FConvert(64, nearest)
	for low := 0; low < 32; low += 16 {
		sum = s.src[0].Extract(low, 16).FConvert(64, nearest).FMA(s.src[1].Extract(low, 16).FConvert(64, nearest), sum, nearest)
	}
	d := sum.FConvert(32, nearest)
	if s.n > 3 {
		s.doubt(s.src[3], "whether clamp acts on the result of fdot2")
	} else {
		s.doubt(s.g.Bool(s.in.Args[2].Mods&prog.NegHi != 0), "what neg_hi does to the addend of dot2")
	}
	return d
}

// Each 16-bit field of D is that of S2 plus the distance between S1 and four bytes of S0, a byte further each time.
func slidingDistances(masked bool) semantic {
	return func(s *state) term.Term {
		window, sums := s.src[0], s.src[2]
		for i := range 4 {
			s.src[0] = window.Extract(8*i, 32)
			sums = deposit(sums, sums.Extract(16*i, 16).Add(s.distances(8, masked).Trunc(16)), 16*i)
		}
		return sums
	}
}

func shiftAndPack(signed bool) semantic {
	return ternary(func(a, b, by term.Term) term.Term {
		return saturate(b.AShr(amount(by, 32)), 8, signed).Concat(saturate(a.AShr(amount(by, 32)), 8, signed))
	})
}
