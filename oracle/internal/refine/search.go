// Package refine searches the choices of a program, input by input, for a
// behaviour that matches the rewritten program's.
//
// It refutes with masks of the bits that may be anything, and confirms with a
// witness. It never concludes anything from having tried a few choices in vain.
package refine

import (
	"math/bits"
	"slices"

	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/aim"
	"github.com/difftest/difftest/oracle/internal/meaning"
)

// Problem is one observation of a rewrite.
type Problem struct {
	// Differs is true where the two sides differ when both run as hardware.
	Differs term.Term
	// Wrong is true where the rewritten side does not match the other, given its Choices.
	Wrong   term.Term
	Choices []meaning.Choice
	// Doubts are the disputed facts that the observation rests on.
	Doubts []meaning.Doubt
	// Got is what the rewritten side gives, and Undefs are the values of its
	// undefs. Like Related, they are likely witnesses.
	Got     term.Term
	Undefs  []term.Term
	Related []term.Term
	Floats  bool // the programs compute with floats
}

// Result sorts the slots on which the two sides differ. Each field is a set of slots.
type Result struct {
	Differing uint64
	Refuted   uint64 // no choice matches
	Unknown   uint64 // the search gave up
	Licensed  uint64 // a choice matches, and it uses a licence
	Licences  meaning.Licences
	// Enclosed are the Licensed slots that have no witness: the result lies in an enclosure of what fast-math allows.
	Enclosed uint64

	Doubted uint64 // a disputed fact plays a part
	// Costly says that the search had to work hard.
	Costly bool
}

// Search solves one problem on sample after sample. The zero value is ready for Start.
type Search struct {
	e       term.Evaluator
	problem Problem
	sample  *aim.Sample
	choices []choice
	loose   []meaning.Choice // the bits of enclosures, which are never chosen
	hints   []hintSet
	undefs  bool // some free bits need no licence
	roots   []term.Term
	doubted []uint64 // for each doubt, where it applies

	hasInputs bool
	useful    []trial
	result    Result
	pending   uint64
	witness   []term.Term
	split     splitter
}

type choice struct {
	meaning.Choice
	hints int // index into Search.hints, for free bits
}

func (c *choice) isSwitch() bool { return c.Licence != 0 }

// Start plans the evaluation of a problem. It reports whether the samples must be waves.
func (s *Search) Start(p Problem) (wave bool) {
	s.problem, s.choices, s.hints, s.undefs = p, s.choices[:0], s.hints[:0], false
	s.useful, s.loose = s.useful[:0], s.loose[:0]
	s.e.Plan(p.Wrong)
	variables := len(s.e.Vars())
	s.roots = append(s.roots[:0], p.Differs, p.Wrong)
	for _, c := range p.Choices {
		if !s.e.Has(c.Var) {
			continue
		}
		variables--
		s.roots = append(s.roots, c.Guard)
		if !c.Loose {
			s.choices = append(s.choices, choice{Choice: c})
			s.undefs = s.undefs || c.Undef
		} else if c.Licence == 0 {
			s.loose = append(s.loose, c)
		}
	}
	s.hasInputs = variables > 0
	for i := range s.choices {
		if c := &s.choices[i]; !c.isSwitch() {
			c.hints = s.hintsFor(c.Var.Width())
		}
	}
	for _, d := range p.Doubts {
		s.roots = append(s.roots, d.When)
	}
	s.e.Plan(s.roots...)
	return p.Differs.CrossLane() || p.Wrong.CrossLane()
}

// Reads reports whether the problem depends on the variable.
func (s *Search) Reads(v term.Term) bool { return s.e.Has(v) }

// HasInputs reports whether the answer can vary from sample to sample.
func (s *Search) HasInputs() bool { return s.hasInputs }

// Effort says how far a search goes.
type Effort bool

// The efforts. Quick leaves Unknown what masks and the witnesses of earlier samples do not settle.
const (
	Quick    Effort = false
	Thorough Effort = true
)

// Solve judges every slot of the sample.
func (s *Search) Solve(sample *aim.Sample, effort Effort) Result {
	s.sample, s.result, s.witness = sample, Result{}, s.witness[:0]
	sample.Load(&s.e)
	for _, c := range s.choices {
		*s.e.Set(c.Var) = term.Column{}
		s.e.SetFree(c.Var).Fill(^uint64(0) >> (64 - c.Var.Width()))
	}
	for _, c := range s.loose {
		s.e.SetFree(c.Var).Fill(^uint64(0) >> (64 - c.Var.Width()))
	}
	s.e.Run()
	s.pending = s.e.Value(s.problem.Differs).Ballot() & sample.Used()
	if s.result.Differing = s.pending; s.pending == 0 {
		return s.result
	}
	s.e.RunFree()
	s.result.Refuted = s.pending & s.e.Value(s.problem.Wrong).Ballot() &^ s.e.Free(s.problem.Wrong).Ballot()
	s.pending &^= s.result.Refuted
	s.findDoubts()
	if s.result.Refuted&^s.result.Doubted != 0 {
		return s.result
	}
	loose := s.looseSlots()
	if s.tryHints(effort); s.pending&loose != 0 {
		s.tryEnclosures()
	}
	if s.pending != 0 && effort == Thorough && len(s.choices) <= mostSplitChoices {
		s.splitChoices()
	}
	s.enclose(s.pending & loose)
	s.result.Unknown = s.pending
	return s.result
}

// looseSlots returns the slots in which an enclosure may hold more than one value.
func (s *Search) looseSlots() (slots uint64) {
	for _, c := range s.loose {
		slots |= s.possible(c.Guard)
	}
	if s.sample.Wave && slots != 0 {
		return ^uint64(0)
	}
	return slots
}

// tryEnclosures settles the slots in which the enclosures alone may make the difference.
func (s *Search) tryEnclosures() {
	for _, c := range s.choices {
		*s.e.Set(c.Var), *s.e.SetFree(c.Var) = term.Column{}, term.Column{}
	}
	s.e.Run()
	s.e.RunFree()
	s.enclose(s.pending & s.e.Free(s.problem.Wrong).Ballot())
}

func (s *Search) enclose(slots uint64) {
	if slots != 0 {
		s.pending &^= slots
		s.result.Enclosed |= slots
		s.result.Licensed |= slots
		s.result.Licences |= meaning.FastMath
	}
}

// possible returns the slots in which some choice may make the condition true.
func (s *Search) possible(condition term.Term) uint64 {
	return s.e.Value(condition).Ballot() | s.e.Free(condition).Ballot()
}

func (s *Search) findDoubts() {
	s.doubted = s.doubted[:0]
	for _, d := range s.problem.Doubts {
		slots := s.possible(d.When)
		if s.sample.Wave && slots != 0 { // It may have reached any lane.
			slots = ^uint64(0)
		}
		s.doubted = append(s.doubted, slots)
		s.result.Doubted |= slots
	}
}

// Doubt returns the first disputed fact that plays a part in the slot.
func (s *Search) Doubt(slot int) string {
	for i, slots := range s.doubted {
		if slots>>slot&1 != 0 {
			return s.problem.Doubts[i].Reason
		}
	}
	return ""
}

// accept records that the present choices in some columns solve slots of the
// sample: each column its own slot, or one column one slot.
func (s *Search) accept(columns, slots uint64) {
	s.pending &^= slots
	column := First(columns)
	for _, c := range s.choices {
		if !c.isSwitch() || s.e.Value(c.Var)[column] == 0 {
			continue
		}
		used := s.e.Value(c.Guard).Ballot() & columns
		if used == 0 {
			continue
		}
		if columns != slots {
			used = slots
		}
		s.result.Licences |= c.Licence
		s.result.Licensed |= used
	}
	if len(s.witness) == 0 {
		for i := range s.choices {
			s.witness = append(s.witness, s.generalise(&s.choices[i], column))
		}
	}
}

// generalise returns a term that has a choice's present value: a hint if one does, or else a constant.
func (s *Search) generalise(c *choice, column int) term.Term {
	value := s.e.Value(c.Var)[column]
	if !c.isSwitch() {
		for _, hint := range s.hints[c.hints].terms {
			if s.e.Value(hint)[column] == value {
				return hint
			}
		}
	}
	return c.Var.K(value)
}

// Witnessed returns Wrong with the choices that solved the first slot of the last
// sample put in. They are terms of the inputs, so they may solve many more.
func (s *Search) Witnessed() term.Term {
	byVar := map[term.Term]term.Term{}
	for i, t := range s.witness {
		byVar[s.choices[i].Var] = t
	}
	return term.Substitute([]term.Term{s.problem.Wrong}, func(v term.Term) (term.Term, bool) {
		if t, ok := byVar[v]; ok {
			return t, true
		}
		return v.K(0), s.IsChoice(v)
	})[0]
}

// First returns the lowest slot of a set.
func First(slots uint64) int { return bits.TrailingZeros64(slots) }

// Goals returns the terms whose inputs decide the problem.
func (s *Search) Goals() []term.Term { return []term.Term{s.problem.Differs, s.problem.Wrong} }

// IsChoice reports whether v is one of the problem's choices, and so no input.
func (s *Search) IsChoice(v term.Term) bool {
	return slices.ContainsFunc(s.problem.Choices, func(c meaning.Choice) bool { return c.Var == v })
}

// Doubts is true where, with every choice 0, a disputed fact plays a part.
func (s *Search) Doubts() term.Term {
	some := s.problem.Wrong.K(0)
	for _, d := range s.problem.Doubts {
		some = some.Or(d.When)
	}
	return s.withoutChoices(some)
}

// Loose is true where, with every choice 0, an enclosure holds more than one value.
func (s *Search) Loose() term.Term {
	some := s.problem.Wrong.K(0)
	for _, c := range s.loose {
		some = some.Or(c.Guard)
	}
	return s.withoutChoices(some)
}

func (s *Search) withoutChoices(t term.Term) term.Term {
	return term.Substitute([]term.Term{t}, func(v term.Term) (term.Term, bool) { return v.K(0), s.IsChoice(v) })[0]
}
