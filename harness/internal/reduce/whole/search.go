// Package whole makes a failing function or kernel small and plain while it keeps failing. It runs no tool: the caller
// says what still fails.
//
// A fold is so cheap to try that its search tries every edit in each round. A whole program is not, so this one takes a
// few edits at a time, the boldest first.
package whole

import (
	"cmp"
	"slices"

	"github.com/difftest/difftest/internal/prog/draft"
)

// Candidate is a program that may take the place of the best so far.
type Candidate struct {
	Module *draft.Module
	Text   string

	// Fails is for Test to set. So is Code, which is equal for candidates that are compiled to the same instructions.
	Fails bool
	Code  string
	// Skipped is set by a Test that has stopped at an earlier candidate that fails.
	Skipped bool

	edits  []edit
	weight int
}

// Reducer holds what a search asks of its caller.
type Reducer struct {
	// Test is given candidates to try together, the lightest first.
	Test func([]*Candidate) error
	// Accept has the last word on each that is about to become the best.
	Accept func(*Candidate) (bool, error)
	// Keep names parameters of the entry that have to stay, with their sigils.
	Keep []string
	// Rounds bounds the calls of Test.
	Rounds int
}

// A round has at least fewest candidates, and more until they have so many instructions. Those take about twice as long as
// starting the tools. A function costs as much as several instructions.
const fewest, volume, perFunction = 6, 360, 4

type search struct {
	Reducer
	best *Candidate
	// pending are edits that passed beside the best one. The next round bets that they pass on top of it too.
	pending []edit
	spent   map[site]bool
	refused map[string]bool // by text
	// needsParameters is set once the unused ones could not all be dropped.
	needsParameters bool
}

// Reduce returns the lightest program that it finds. start must fail, and have its Code set.
func (r Reducer) Reduce(start Candidate) (*Candidate, error) {
	start.weight = weight(start.Module)
	s := &search{Reducer: r, best: &start, spent: map[site]bool{}, refused: map[string]bool{}}
	swept := s.best
	for range r.Rounds {
		candidates := s.plan()
		if len(candidates) == 0 {
			if s.best == swept {
				break
			}
			swept = s.best // An edit that failed may pass now that others have.
			clear(s.spent)
			continue
		}
		if err := r.Test(candidates); err != nil {
			return s.best, err
		}
		if err := s.advance(candidates); err != nil {
			return s.best, err
		}
	}
	return s.best, nil
}

func (s *search) plan() (candidates []*Candidate) {
	room, bare := volume, bareBarriers(s.best.Module)
	add := func(edits ...edit) {
		m := s.best.Module.Clone()
		if edits = slices.DeleteFunc(slices.Clone(edits), func(e edit) bool { return !e.applyTo(m) }); len(edits) == 0 {
			return
		}
		c := &Candidate{Module: m, edits: edits, weight: weight(m)}
		if c.weight >= s.best.weight || bareBarriers(m) > bare {
			return
		}
		if c.Text = m.Text(); !s.refused[c.Text] && !slices.ContainsFunc(candidates, func(other *Candidate) bool { return other.Text == c.Text }) {
			candidates, room = append(candidates, c), room-m.Size()-perFunction
		}
	}
	for n := len(s.pending); n > 0; n /= 2 {
		add(s.pending[:n]...)
	}
	for e := range s.edits() {
		// Where the bet is large, singles would be tried on a program that is about to be replaced.
		if len(candidates) >= fewest && (room <= 0 || len(s.pending) > 2 && room <= volume*2/3) {
			break
		}
		if !s.spent[e.site] {
			s.spent[e.site] = true
			add(e)
		}
	}
	slices.SortStableFunc(candidates, func(a, b *Candidate) int { return cmp.Compare(a.weight, b.weight) })
	return candidates
}

func (s *search) advance(candidates []*Candidate) error {
	old := s.best
	for _, e := range s.pending {
		delete(s.spent, e.site)
	}
	s.pending = nil
	for _, c := range candidates {
		passes := c.Fails && (c.Code == old.Code || !slices.ContainsFunc(c.edits, func(e edit) bool { return e.guess }))
		if passes && s.best == old {
			var err error
			if passes, err = s.Accept(c); err != nil {
				return err
			}
		}
		switch {
		case c.Skipped:
			delete(s.spent, c.edits[0].site)
		case !passes:
			if s.refused[c.Text] = true; len(c.edits) == 1 {
				s.spent[c.edits[0].site] = true
				s.needsParameters = s.needsParameters || c.edits[0].site.kind == "unused"
			}
		case s.best == old:
			s.best = c
		case len(c.edits) == 1 && !c.edits[0].guess && !c.edits[0].exclusive:
			s.pending, s.spent[c.edits[0].site] = append(s.pending, c.edits[0]), true
		}
	}
	return nil
}
