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
		if _, _, isFloat := floatLandmarks(s.problem.Got.Width()); isFloat != 0 && nan != 0 && s.problem.Got.Width() != width && s.problem.Floats {
			add(meaning.Reformat(s.problem.Got, width))
		}
		for _, t := range s.problem.Undefs {
			add(fit(t))
		}
		add(got.K(0).Not(), got.K(1), got.K(nan), got.K(one), got.K(inf), got.K(inf).Xor(sign), sign.Not(), got.Not(), got.Neg())
	}
	for _, t := range s.problem.Related {
		if t.Width() != width {
			continue
		}
		if add(t); s.undefs && t.IsVar() {
			add(t.Neg(), got.Sub(t), got.Xor(t))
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

// trial is one guess for all slots: the licences to use wherever they apply, and which hints to take.
type trial struct {
	licences meaning.Licences
	hint     int
}

// tryHints tries likely witnesses on all slots at once: those that worked on
// earlier samples, then with no licence, then with each licence in turn.
func (s *Search) tryHints(effort Effort) {
	const denormals = meaning.DenormalOutput | meaning.DenormalInput
	order := [...]meaning.Licences{
		0, meaning.FastMath, meaning.DenormalOutput, meaning.DenormalInput, meaning.MinMaxZero,
		meaning.SNaN, meaning.NaNBits, meaning.Approx, denormals, meaning.SNaN | meaning.NaNBits,
	}
	applies := s.applicable()
	for _, t := range s.useful {
		s.try(t)
	}
	if effort == Quick {
		return
	}
	for _, licences := range order {
		if applies&licences != licences || licences == 0 && !s.undefs {
			continue
		}
		for hint := range s.trials(licences) {
			if t := (trial{licences, hint}); !slices.Contains(s.useful, t) && s.try(t) {
				s.useful = append(s.useful, t)
			}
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
const mixedTrials = 12

func (s *Search) longestHints() int {
	n := 1
	for _, set := range s.hints {
		n = max(n, len(set.terms))
	}
	return n
}

func (s *Search) trials(licences meaning.Licences) int {
	const likeliest = 6
	switch {
	case licences == 0 && len(s.choices) > 1:
		return s.longestHints() + mixedTrials
	case licences == 0 || licences == meaning.NaNBits || licences == meaning.Approx:
		return s.longestHints()
	case s.undefs || licences&(meaning.NaNBits|meaning.FastMath) != 0:
		return min(likeliest, s.longestHints())
	}
	return 1
}

// try reports whether the trial solves a pending slot.
func (s *Search) try(t trial) bool {
	if s.pending == 0 {
		return false
	}
	mixed := t.hint >= s.longestHints()
	for i, c := range s.choices {
		if c.isSwitch() {
			if on := uint64(min(c.Licence&t.licences, 1)); s.e.Value(c.Var)[0] != on {
				s.e.Set(c.Var).Fill(on)
			}
			continue
		}
		hints, pick := s.hints[c.hints].terms, t.hint
		if mixed {
			pick = scramble(t.hint, i) % 10
		}
		if c.Undef || t.licences != 0 {
			*s.e.Set(c.Var) = *s.e.Value(hints[pick%len(hints)])
		}
	}
	s.e.Run()
	solved := s.pending &^ s.e.Value(s.problem.Wrong).Ballot()
	if solved != 0 {
		s.accept(solved, solved)
	}
	return solved != 0
}

func scramble(a, b int) int {
	return int((uint64(a)*0x9e3779b97f4a7c15 ^ uint64(b+1)*0xc2b2ae3d27d4eb4f) * 0xbf58476d1ce4e5b9 >> 40)
}
