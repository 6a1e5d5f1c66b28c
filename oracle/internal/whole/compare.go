package whole

import (
	"math/bits"

	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/oracle/internal/abi"
	"github.com/difftest/difftest/oracle/internal/memory"
	"github.com/difftest/difftest/oracle/internal/simt"
)

// difference is a result that the IR does not allow.
type difference struct {
	want, got memory.Word
	width     int
	// part is that of the returned value, if region is nil.
	part, lane int
	region     *memory.Region
	offset     int
}

// comparison is the outcome of comparing the known bits of all results.
type comparison struct {
	first *difference
	// known says whether any bit was known.
	known bool
}

func allows(want, got memory.Word) bool {
	return want.Poison || want.Address || !got.Poison && want.Allows(got.Bits)
}

func isKnown(w memory.Word, width int) bool {
	return !w.Poison && !w.Address && (bits.OnesCount64(w.Unknown) < width || w.Format.Bits != 0 && w.Span != w.Format.Everything())
}

// compare prefers a difference in a lane that rests on nothing disputed.
func compare(launch *abi.Launch, globals []*module.Global, ir *simt.Result, out *outputs) (c comparison) {
	f := launch.Func
	for lane := range launch.Wave {
		for part := 0; part < len(ir.Return) && launch.Exec>>lane&1 != 0; part++ {
			d := difference{want: ir.Word(f, part, lane), got: out.result(part, lane), width: f.Result.Type.Parts[part].Bits, part: part, lane: lane}
			c.known = c.known || isKnown(d.want, d.width)
			if allows(d.want, d.got) {
				if out.unextended>>lane&1 == 0 || d.want.Poison || d.want.Unknown != 0 {
					continue
				}
				extension := abi.Dword{Pieces: []abi.Piece{{Bits: d.width}}, SignExt: f.Result.SignExt, ZeroExt: f.Result.ZeroExt}
				d.want.Bits, d.got.Bits, d.width = uint64(extension.Extend(uint32(d.want.Bits))), out.register(lane), 32
			}
			if c.first == nil || out.doubted>>c.first.lane&1 != 0 && out.doubted>>lane&1 == 0 {
				c.first = new(d)
			}
		}
	}
	for i := range launch.Buffers {
		if b := &launch.Buffers[i]; b.Image != nil && !b.Fixed {
			c.memory(ir.Buffers[i], out.buffers[i].Buffer, 0)
		}
	}
	// Nothing outside the module can see its local variables, so a compiler may do as it likes with them.
	for _, g := range globals {
		if region := ir.Globals[g]; region != nil && !g.Local && !region.ReadOnly {
			if buffer, start := out.variable(g.Name); buffer != nil {
				c.memory(region, buffer, start)
			}
		}
	}
	return c
}

// memory compares the bytes that either side has stored to. The other side's start at an offset of its buffer.
func (c *comparison) memory(ir *memory.Region, other *memory.Buffer, start int) {
	size := int(ir.Size)
	if ir.PerLane {
		size *= 64
	}
	check := func(offset int) {
		n := max(ir.SpanAt(offset), 1)
		want := ir.Peek(offset, n)
		c.known = c.known || isKnown(want, 8*n) && ir.Wrote(offset, 1)
		if !allows(want, other.Peek(start+offset, n)) && c.first == nil {
			offset, n = ir.Around(offset)
			c.first = &difference{want: ir.Peek(offset, n), got: other.Peek(start+offset, n), width: 8 * n, lane: -1, region: ir, offset: offset}
		}
	}
	for offset := range ir.Written() {
		if ir.HoldsAsIn(offset, other, start+offset) { // as nearly all do
			c.known = true
		} else {
			check(offset)
		}
	}
	for offset := range other.Written() {
		if offset >= start && offset-start < size && !ir.Wrote(offset-start, 1) {
			check(offset - start)
		}
	}
}
