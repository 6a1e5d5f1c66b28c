package refine

import (
	"math/bits"

	"github.com/difftest/difftest/internal/term"
)

// The search by splitting is a branch and bound. A region fixes some bits of the
// choices and leaves the others free. One evaluation tests a witness in each of 64
// regions and, by its masks, rules out those that hold none; the others are halved.
// Licences are split first and breadth first, so the witness found uses few.

// The budgets, in evaluations: for all slots together, then for one alone, which is enough to refute.
const (
	sharedBudget = 72
	singleBudget = 140
	costlyAfter  = 8
	patience     = 14
)

// mostSplitChoices is where the budgets stop being enough to try each choice once.
const mostSplitChoices = 200

type span struct{ value, free uint64 }

// region is an offset into splitter.spans, where there is a span for each choice.
type region int32

type frontier struct {
	queue []region // regions that come from splitting a switch
	stack []region // and from splitting free bits
}

func (f *frontier) empty() bool { return len(f.queue)+len(f.stack) == 0 }

func (f *frontier) pop() region {
	if len(f.queue) > 0 {
		r := f.queue[0]
		f.queue = f.queue[1:]
		return r
	}
	r := f.stack[len(f.stack)-1]
	f.stack = f.stack[:len(f.stack)-1]
	return r
}

type splitter struct {
	spans     []span
	frontiers [term.Lanes]frontier
	// The present batch: each used column holds a region of the search for one slot.
	used    uint64
	regions [term.Lanes]region
	slots   [term.Lanes]uint8
	settled int // regions that were solved or ruled out lately
}

func (s *Search) splitChoices() {
	p := &s.split
	p.spans = p.spans[:0]
	for slots := s.pending; slots != 0; slots &= slots - 1 {
		f := &p.frontiers[First(slots)]
		f.queue, f.stack = append(f.queue[:0], region(len(p.spans))), f.stack[:0]
		for _, c := range s.choices {
			p.spans = append(p.spans, span{free: ^uint64(0) >> (64 - c.Var.Width())})
		}
	}
	var exhausted uint64
	p.settled = 0
	for batch := range sharedBudget + singleBudget {
		open := s.pending &^ exhausted
		// Masks do not see through float arithmetic. If they rule nothing out, more splitting will not help.
		if batch%patience == patience-1 {
			if p.settled == 0 {
				return
			}
			p.settled = 0
		}
		if batch >= costlyAfter { // A slot that is in doubt cannot fail, so it gets little time.
			open &^= s.result.Doubted
		}
		if batch >= sharedBudget {
			open &= -open
		}
		s.result.Costly = batch >= costlyAfter
		if open == 0 || s.result.Refuted&^s.result.Doubted != 0 || batch >= sharedBudget && s.sample.Wave {
			return
		}
		s.fillBatch(open)
		s.evaluateBatch(batch)
		s.splitBatch()
		for slots := open & s.pending; slots != 0; slots &= slots - 1 {
			if p.frontiers[First(slots)].empty() {
				exhausted |= slots & -slots
			}
		}
		// In a wave, a lane's result may rest on other lanes' choices, which its own search does not vary.
		if !s.sample.Wave {
			s.result.Refuted |= exhausted
			s.pending &^= exhausted
		}
	}
}

// fillBatch deals the columns out to the open slots in turn. A lane of a wave must keep its own.
func (s *Search) fillBatch(open uint64) {
	p := &s.split
	p.used = 0
	for column := 0; open != 0 && column < term.Lanes; {
		for slots := open; slots != 0 && column < term.Lanes; slots &= slots - 1 {
			slot := First(slots)
			if s.sample.Wave {
				column = slot
			}
			p.regions[column], p.slots[column] = p.frontiers[slot].pop(), uint8(slot)
			p.used |= 1 << column
			column++
			if s.sample.Wave || p.frontiers[slot].empty() {
				open &^= 1 << slot
			}
		}
	}
}

func (s *Search) evaluateBatch(batch int) {
	p := &s.split
	if !s.sample.Wave {
		s.sample.Gather(&s.e, &p.slots)
		s.e.Run() // for the hints
	}
	for i, c := range s.choices {
		values, free := s.e.Set(c.Var), s.e.SetFree(c.Var)
		for columns := p.used; columns != 0; columns &= columns - 1 {
			column := First(columns)
			at := p.spans[int(p.regions[column])+i]
			if !c.isSwitch() {
				hints := s.hints[c.hints].terms
				at.value |= at.free & s.e.Value(hints[scramble(batch+column, i)%(1+batch%len(hints))])[column]
			}
			values[column], free[column] = at.value, at.free
		}
	}
	s.e.Run()
	s.e.RunFree()
}

func (s *Search) splitBatch() {
	p := &s.split
	wrong, unsure := s.e.Value(s.problem.Wrong), s.e.Free(s.problem.Wrong)
	for columns := p.used; columns != 0; columns &= columns - 1 {
		column := First(columns)
		switch slot := int(p.slots[column]); {
		case s.pending>>slot&1 == 0:
		case wrong[column] == 0:
			s.accept(1<<column, 1<<slot)
			p.settled++
		case unsure[column] != 0:
			if !s.halve(column, &p.frontiers[slot]) && len(s.loose) > 0 {
				s.enclose(1 << slot)
			}
		default:
			p.settled++
		}
	}
}

// halve splits a column's region at the first choice that can still matter.
// With none left, it reports false: enclosures aside, the witness that was just tried was the only one.
func (s *Search) halve(column int, f *frontier) bool {
	p := &s.split
	r, n, chosen := int(p.regions[column]), len(s.choices), -1
	for i, c := range s.choices {
		if p.spans[r+i].free == 0 || s.e.Value(c.Guard)[column]|s.e.Free(c.Guard)[column] == 0 {
			continue
		}
		if c.isSwitch() {
			chosen = i
			break
		}
		if chosen < 0 || p.spans[r+i].free > p.spans[r+chosen].free {
			chosen = i
		}
	}
	if chosen < 0 {
		return false
	}
	bit := uint64(1) << (bits.Len64(p.spans[r+chosen].free) - 1)
	p.spans[r+chosen].free &^= bit
	twin := len(p.spans)
	p.spans = append(p.spans, p.spans[r:r+n]...)
	p.spans[twin+chosen].value |= bit
	if s.choices[chosen].isSwitch() {
		f.queue = append(f.queue, region(r), region(twin))
	} else {
		f.stack = append(f.stack, region(twin), region(r))
	}
	return true
}
