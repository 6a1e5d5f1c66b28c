package memory

import "github.com/difftest/difftest/internal/prog"

// Actor is a work-item: a lane of a wave, where waves are numbered through the whole launch.
type Actor struct {
	Wave int32
	Lane int8
}

// These stand for the lane or the wave of an access that several made.
const (
	several   = -1
	everyLane = -2
)

// Clock says which earlier accesses to one kind of memory come before a wave's next one. Time moves at each fence.
type Clock struct {
	Now uint32
	// GroupStart is when the present group was launched, and FirstWave its first wave.
	GroupStart uint32
	FirstWave  int32
	// By wave of the group: until when its accesses are ordered before those of other waves, and of its other lanes.
	Published, Synced []uint32
	// AllPublished is the time of the last barrier before which every wave had a fence.
	AllPublished uint32
}

// stamp is the last access of one sort to a byte. Time 0 is none.
type stamp struct {
	time uint32
	Actor
	// update is 0 for a plain access, and else tells the kinds of atomic apart.
	update uint8
}

// stampRun bytes get their stamps at once. Stamps are large, and a lane often touches only a few bytes of its page.
const stampRun = 16

type stamps struct {
	writer, reader stamp
	line           int32 // of the last store
}

func (c *Clock) orders(earlier stamp, by Actor) bool {
	switch {
	case earlier.time == 0 || earlier.Actor == by:
		return true
	case earlier.time < c.GroupStart:
		return false
	case earlier.Wave == several:
		return earlier.time < c.AllPublished
	case earlier.Wave == by.Wave:
		return earlier.time < c.Synced[by.Wave-c.FirstWave]
	}
	return earlier.time < c.Published[earlier.Wave-c.FirstWave]
}

// Touch is an access, as far as races go.
type Touch struct {
	By    Actor
	Store bool
	// Atomic is set for atomic loads and stores too, which have no Update.
	Atomic bool
	Update prog.Update
	// Bits are those of a plain store: equal stores are no race.
	Bits uint64
	// ByEveryLane is set if all lanes of the wave store to this address at once.
	ByEveryLane bool
	Line        int
}

// Conflict is what an access meets that is not ordered before it.
type Conflict uint8

// The conflicts, in rising order.
const (
	Alone     Conflict = iota
	Commuting          // atomic updates that give one result in any order
	Contended          // other atomics
	Race
)

func (t *Touch) kind() uint8 {
	switch {
	case !t.Atomic:
		return 0
	case t.Update.Commutes():
		return uint8(t.Update.Op()%128) + 2
	}
	return 1
}

// Check notes an access before it is made, and says what it conflicts with.
func (b *Buffer) Check(offset, size int, t *Touch, c *Clock) (worst Conflict) {
	own := stamp{c.Now, t.By, t.kind()}
	for i := range size {
		p, at := b.page(offset+i), (offset+i)%pageSize
		if p.stamps[at/stampRun] == nil {
			p.stamps[at/stampRun] = new([stampRun]stamps)
		}
		s := &p.stamps[at/stampRun][at%stampRun]
		wroteItToo := s.writer.Lane == everyLane && s.writer.Wave == t.By.Wave
		afterWriter := c.orders(s.writer, t.By) || wroteItToo && !t.Store
		if sameStore := t.Store && s.writer.update|own.update == 0 && p.data[at] == byte(t.Bits>>(8*i)); !afterWriter && !sameStore {
			worst = max(worst, conflict(s.writer, own))
		}
		if !t.Store {
			s.reader.join(own, c.orders(s.reader, t.By))
			continue
		}
		if !c.orders(s.reader, t.By) {
			worst = max(worst, conflict(s.reader, own))
		}
		if s.writer.join(own, afterWriter); t.ByEveryLane && s.writer.Wave == t.By.Wave && !t.Atomic {
			s.writer.Lane = everyLane
		}
		s.line = int32(t.Line)
	}
	return worst
}

func conflict(a, b stamp) Conflict {
	switch {
	case a.update == 0 || b.update == 0:
		return Race
	case a.update == b.update && a.update > 1:
		return Commuting
	}
	return Contended
}

// join makes the stamp stand for a further access too, unless that comes after all that it stood for.
func (s *stamp) join(next stamp, ordered bool) {
	if ordered {
		*s = next
		return
	}
	if s.Lane = several; s.Wave != next.Wave {
		s.Wave = several
	}
	if s.update != next.update {
		s.update = min(s.update, next.update, 1)
	}
}

// Writer returns the line of the last store to a byte, or 0, and the work-item that made it if that was one alone.
func (b *Buffer) Writer(offset int) (line int, by Actor, alone bool) {
	run := b.page(offset).stamps[offset%pageSize/stampRun]
	if run == nil {
		return 0, Actor{}, false
	}
	s := &run[offset%stampRun]
	return int(s.line), s.writer.Actor, s.writer.time != 0 && s.writer.Lane >= 0
}
