package refine

import (
	"slices"

	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/meaning"
)

// hintSet lists likely witnesses of one width, likeliest first.
type hintSet struct {
	width int
	terms []term.Term
}

func (s *Search) hintsFor(width int) int {
	if i := slices.IndexFunc(s.hints, func(h hintSet) bool { return h.width == width }); i >= 0 {
		return i
	}
	s.hints = slices.Grow(s.hints, 1)[:len(s.hints)+1]
	set := &s.hints[len(s.hints)-1]
	set.width, set.terms = width, set.terms[:0]
	fit := func(t term.Term) term.Term { return t.ZExt(max(width, t.Width())).Trunc(width) }
	add := func(hints ...term.Term) {
		for _, hint := range hints {
			if !slices.Contains(set.terms, hint) {
				set.terms = append(set.terms, hint)
			}
		}
	}
	got := fit(s.problem.Got)
	sign := got.K(1 << (width - 1))
	one, inf, nan := floatLandmarks(width)
	add(got, got.K(0), got.Xor(sign), sign)
	if s.undefs {
		for _, t := range s.problem.Undefs {
			add(fit(t))
		}
		add(got.K(0).Not(), got.K(1), got.K(nan), got.K(one), got.K(inf), got.K(inf).Xor(sign), sign.Not(), got.Not(), got.Neg())
	}
	for _, t := range s.problem.Related {
		if x := fit(t); s.undefs {
			add(x, x.Neg(), got.Sub(x), got.Xor(x))
		} else if t.Width() == width {
			add(x)
		}
	}
	s.roots = append(s.roots, set.terms...)
	return len(s.hints) - 1
}

// floatLandmarks returns 1.0, infinity and the quiet NaN, or zeros if no float has that width.
func floatLandmarks(width int) (one, inf, nan uint64) {
	switch width {
	case 16:
		return 0x3c00, 0x7c00, 0x7e00
	case 32:
		return 0x3f800000, 0x7f800000, 0x7fc00000
	case 64:
		return 0x3ff0 << 48, 0x7ff0 << 48, 0x7ff8 << 48
	}
	return 0, 0, 0
}

// tryHints tries likely witnesses on all slots at once: first with no licence,
// then with each licence in turn used wherever it applies.
func (s *Search) tryHints() {
	order := [...]meaning.Licences{
		0, meaning.FastMath, meaning.DenormalOutput, meaning.DenormalInput, meaning.MinMaxZero,
		meaning.SNaN, meaning.NaNBits, meaning.Approx, meaning.DenormalOutput | meaning.DenormalInput,
	}
	applies := s.applicable()
	for _, licences := range order {
		if applies&licences != licences {
			continue
		}
		for _, c := range s.choices {
			if c.isSwitch() {
				s.e.Set(c.Var).Fill(uint64(min(c.Licence&licences, 1)))
			}
		}
		for trial := range s.trials(licences) {
			if s.pending == 0 {
				return
			}
			s.tryTrial(trial)
		}
	}
}

// applicable returns the licences whose guards can hold in a pending slot. The masks must be those of all choices.
func (s *Search) applicable() (licences meaning.Licences) {
	for _, c := range s.choices {
		if licences&c.Licence != c.Licence && s.possible(c.Guard)&s.pending != 0 {
			licences |= c.Licence
		}
	}
	return licences
}

// mixedTrials is how many trials give different hints to different undefs.
const mixedTrials = 24

func (s *Search) longestHints() int {
	n := 1
	for _, set := range s.hints {
		n = max(n, len(set.terms))
	}
	return n
}

func (s *Search) trials(licences meaning.Licences) int {
	switch {
	case s.undefs && licences == 0 && len(s.choices) > 1:
		return s.longestHints() + mixedTrials
	case s.undefs || licences&(meaning.NaNBits|meaning.Approx|meaning.FastMath) != 0:
		return s.longestHints()
	}
	return 1
}

func (s *Search) tryTrial(trial int) {
	mixed := trial >= s.longestHints()
	for i, c := range s.choices {
		if !c.isSwitch() {
			hints, pick := s.hints[c.hints].terms, trial
			if mixed {
				pick = scramble(trial, i) % 10
			}
			*s.e.Set(c.Var) = *s.e.Value(hints[pick%len(hints)])
		}
	}
	s.e.Run()
	for solved := s.pending &^ s.e.Value(s.problem.Wrong).Ballot(); solved != 0; solved &= solved - 1 {
		s.accept(First(solved), First(solved))
	}
}

func scramble(a, b int) int {
	return int((uint64(a)*0x9e3779b97f4a7c15 ^ uint64(b+1)*0xc2b2ae3d27d4eb4f) * 0xbf58476d1ce4e5b9 >> 40)
}
