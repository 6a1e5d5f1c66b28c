package meaning

import "github.com/difftest/difftest/internal/term"

// A bfloat is the high half of an f32, and is computed as one.

func fromBFloat(x term.Term) term.Term { return x.Concat(x.K(0)) }

// toBFloat rounds an f32. A NaN is only cut, so one that arithmetic made must be quiet.
func toBFloat(x term.Term, direction term.Rounding) term.Term {
	all := x.K(0xffff)
	var carry term.Term
	switch direction {
	case term.Up:
		carry = signBit(x).Select(x.K(0), all)
	case term.Down:
		carry = signBit(x).Select(all, x.K(0))
	case term.TowardZero:
		carry = x.K(0)
	default:
		carry = x.K(0x7fff).Add(x.Bit(16).ZExt(32))
	}
	return isNaN(x).Select(x, x.Add(carry)).Extract(16, 16)
}

func bfloatSemantics() semanticTable {
	return semanticTable{
		"from_bfloat": func(s *state) term.Term {
			d := fromBFloat(s.src[0])
			s.doubt(isSignalling(d).Or(s.flushes(32, false).And(isDenormal(d))), "whether cvt_f32_bf16 flushes and quiets")
			return d
		},
		"pack_bfloat": halves(func(s *state, x term.Term) term.Term {
			x = s.flushInput(x)
			return toBFloat(isNaN(x).Select(quiet(x), x), term.NearestEven)
		}),
	}
}
