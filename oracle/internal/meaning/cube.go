package meaning

import (
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/term"
)

// cubeFace says which axis of (x, y, z) is the major one, and holds the sources.
type cubeFace struct{ x, y, z, isZ, isY term.Term }

func (c cubeFace) pick(onX, onY, onZ term.Term) term.Term {
	return c.isZ.Select(onZ, c.isY.Select(onY, onX))
}

func isNegative(x term.Term) term.Term { return compareFloats(prog.Less, flushed(x), x.K(0)) }

func addCubeSemantics(table semanticTable) {
	flipIf := func(negative, x term.Term) term.Term { return isNegative(negative).Select(negate(x), x) }
	table["cubeid"] = cube(func(_ *state, c cubeFace) term.Term {
		id := c.pick(c.x.K(0), c.x.K(2), c.x.K(4)).Or(isNegative(c.pick(c.x, c.y, c.z)).ZExt(32))
		return id.UIntToFloat(32, term.Round{})
	})
	table["cubesc"] = cube(func(_ *state, c cubeFace) term.Term { return c.pick(flipIf(c.x, negate(c.z)), c.x, flipIf(c.z, c.x)) })
	table["cubetc"] = cube(func(_ *state, c cubeFace) term.Term { return c.pick(negate(c.y), flipIf(c.y, c.z), negate(c.y)) })
	table["cubema"] = cube(func(s *state, c cubeFace) term.Term {
		major := c.pick(c.x, c.y, c.z)
		s.doubt(isZero(major).And(signBit(major)), "cubema of -0: the manuals double it, an emulator gives +0")
		doubled := s.rounded(32, func(r term.Round) term.Term { return major.FAdd(major, r) })
		return isNaN(major).Select(major, isTiny(major).Select(major.K(0), doubled))
	})
}

func cube(coordinate func(*state, cubeFace) term.Term) semantic {
	return func(s *state) term.Term {
		s.flushAlways = true
		x, y, z := s.src[0], s.src[1], s.src[2]
		s.doubt(isDenormal(x).Or(isDenormal(y)).Or(isDenormal(z)), "cube of a denormal: only an emulator says that it counts as zero")
		atLeast := func(a, b term.Term) term.Term {
			return compareFloats(prog.Greater|prog.Equal, magnitude(flushed(a)), magnitude(flushed(b)))
		}
		d := coordinate(s, cubeFace{x, y, z, atLeast(z, x).And(atLeast(z, y)), atLeast(y, x)})
		return s.otherNaNs(s.firstNaN(d, d), d)
	}
}
