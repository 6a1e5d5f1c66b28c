package mirpair

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/difftest/difftest/internal/prog/code"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/memory"
	"github.com/difftest/difftest/oracle/internal/wave"
)

// comparison is the outcome of comparing the known bits of all results.
type comparison struct {
	// known says whether any bit was known.
	known bool
	fault *wave.Fault
	// where is the first place that differs, if any does. lane is -1 unless one lane is at fault.
	where, want, got string
	lane             int
	// inexact says that this place is an operand of an instruction that is not modelled. excuse is any other reason
	// why a pass may change it.
	inexact bool
	excuse  string
}

func (c comparison) differs() bool { return c.fault != nil || c.where != "" }

func (j *judge) compare(before, after *wave.Result) comparison {
	c := comparison{fault: after.Fault, lane: -1}
	if c.fault != nil {
		c.lane = c.fault.Lane
		return c
	}
	j.compareEvents(&c, before.Events, after.Events)
	for i, region := range before.Regions {
		if !c.differs() {
			j.compareMemory(&c, before, i, region, after.Regions[i])
		}
	}
	for i := 0; !c.known && !c.differs() && i < min(len(before.Watched), len(after.Watched)); i++ {
		c.operands(&before.Watched[i], &after.Watched[i], func(k int) string { return j.leftovers[k] })
		if c.differs() && !j.trial.Fragment {
			c.excuse = "the function has no result, and the sides differ in " + c.where + ", which nothing reads"
		}
	}
	return c
}

// compareEvents pairs the events of each wave and label in turn. Those of different labels may change places.
func (j *judge) compareEvents(c *comparison, before, after []wave.Event) {
	type key struct {
		wave  int
		label string
	}
	others := map[key][]*wave.Event{}
	for i := range after {
		k := key{after[i].Wave, after[i].Inst.Effect.Label}
		others[k] = append(others[k], &after[i])
	}
	for i := range before {
		e := &before[i]
		k := key{e.Wave, e.Inst.Effect.Label}
		if len(others[k]) == 0 {
			if c.inexact = !e.Inst.Effect.Exact; k.label == code.AtEnd || k.label == code.AtReturn {
				c.excuse = j.unlessObserves(k.label)
			}
			c.where, c.want, c.got = "`"+e.Inst.Text+"`", "it is reached", "it is not"
			return
		}
		other := others[k][0]
		if others[k] = others[k][1:]; e.Inst.Effect.Lanes && e.Exec != other.Exec {
			c.where, c.want, c.got = "EXEC at `"+e.Inst.Text+"`", fmt.Sprintf("%#x", e.Exec), fmt.Sprintf("%#x", other.Exec)
			return
		}
		if c.operands(e, other, func(k int) string { return fmt.Sprintf("input %d of `%s`", k, e.Inst.Text) }); c.differs() {
			c.inexact = !e.Inst.Effect.Exact
			return
		}
	}
	for i := range after {
		if e := &after[i]; e.Inst.Effect.Label != code.AtEnd && slices.Contains(others[key{e.Wave, e.Inst.Effect.Label}], e) {
			c.where, c.want, c.got, c.inexact = "`"+e.Inst.Text+"`", "it is not reached", "it is", !e.Inst.Effect.Exact
			return
		}
	}
}

// unlessObserves is the excuse for a missing event, if the pass has lowered the instruction that names the results.
func (j *judge) unlessObserves(label string) string {
	if slices.ContainsFunc(j.after.object.Insts, func(in code.Inst) bool { return in.Effect != nil && in.Effect.Label == label }) {
		return ""
	}
	return "the output no longer names the function's results"
}

func (c *comparison) operands(before, after *wave.Event, name func(int) string) {
	for k, units := range before.Values {
		if k >= len(after.Values) || len(units) != len(after.Values[k]) {
			c.where, c.excuse = name(k), "the output names other results"
			return
		}
		for i := range units {
			for lane := range term.EachLane(before.Exec) {
				unknown := uint32(0)
				if before.Unknown != nil {
					unknown = before.Unknown[k][i][lane]
				}
				want, got := units[i][lane], after.Values[k][i][lane]
				if c.known = c.known || bits.OnesCount32(unknown) < 32; (want^got)&^unknown == 0 {
					continue
				}
				if c.where, c.want, c.got, c.lane = name(k), show(want, unknown), show(got, 0), lane; len(units) > 1 {
					c.where = fmt.Sprintf("dword %d of %s", i, c.where)
				}
				return
			}
		}
	}
}

func show(x, unknown uint32) string {
	if unknown != 0 {
		return fmt.Sprintf("0x%08x, whatever the bits 0x%08x", x, unknown)
	}
	return fmt.Sprintf("0x%08x", x)
}

// stackRoom is how much scratch memory is left to the frames of a function that is launched, and of what it calls.
const stackRoom = 1 << 20

// isOwn reports whether a private address is the compiler's to use as it likes.
func (j *judge) isOwn(address, frame uint64) bool {
	room := uint64(max(j.before.routine.FrameBytes, j.after.routine.FrameBytes))
	if j.launched {
		return address-frame < stackRoom
	}
	inVariable := func(v code.Extent) bool { return address-frame-uint64(v.Offset) < uint64(v.Size) }
	return address-frame < room && (!j.sameLayout() || !slices.ContainsFunc(j.before.routine.Variables, inVariable))
}

// compareMemory compares the bytes that either side has stored to.
func (j *judge) compareMemory(c *comparison, trace *wave.Result, number int, before, after *memory.Region) {
	unknownAt := func(offset int) uint8 {
		if at := (wave.Byte{Region: number, Offset: offset}); !trace.Racy[at] {
			return trace.Unknown[at]
		}
		return 0xff
	}
	for _, written := range [...]*memory.Region{before, after} {
		for offset := range written.Written() {
			address, lane := before.Address+uint64(offset), -1
			if before.PerLane {
				if address, lane = uint64(offset)%before.Size, offset/int(before.Size); j.isOwn(address, uint64(trace.Frame)) {
					continue
				}
			}
			unknown := unknownAt(offset)
			if c.known = c.known || unknown != 0xff && written == before; uint8(before.Get(offset, 1)^after.Get(offset, 1))&^unknown == 0 {
				continue
			}
			offset, address = offset&^3, address&^3
			var mask uint32
			for i := range 4 {
				mask |= uint32(unknownAt(offset+i)) << (8 * i)
			}
			c.where, c.lane = fmt.Sprintf("%s at %#x", before.Name, address), lane
			if c.want, c.got = show(uint32(before.Get(offset, 4)), mask), show(uint32(after.Get(offset, 4)), 0); before.Address != 0 {
				c.where = fmt.Sprintf("%s+%d", before.Name, offset)
			}
			return
		}
	}
}
