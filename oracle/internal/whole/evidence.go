package whole

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog/module"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/oracle/internal/abi"
	"github.com/difftest/difftest/oracle/internal/memory"
)

func hex(bits uint64, width int) string { return fmt.Sprintf("0x%0*x", (width+3)/4, bits) }

// show writes a word with what is not known about it.
func show(w memory.Word, width int) string {
	switch f := w.Format; {
	case w.Poison:
		return "poison"
	case w.Address:
		return "an address"
	case w.Unknown == 0:
		return hex(w.Bits, width)
	case f.Bits != 0 && w.Span.HasNumbers():
		text := hex(f.At(w.Span.Lo), width) + " to " + hex(f.At(w.Span.Hi), width)
		if w.Span.NaN {
			text += ", or a NaN"
		}
		return text
	case f.Bits != 0:
		return "a NaN"
	}
	return hex(w.Bits, width) + ", whatever the bits " + hex(w.Unknown, width)
}

// actor returns the work-item in which an attempt shows, if it is one.
func (a *attempt) actor() (memory.Actor, bool) {
	switch d := a.first; {
	case d == nil:
		return memory.Actor{Lane: int8(a.out.fault.Lane)}, a.out.fault.Lane >= 0
	case d.region == nil:
		return memory.Actor{Lane: int8(d.lane)}, true
	case d.region.PerLane:
		return memory.Actor{Lane: int8(d.offset / int(d.region.Size))}, true
	}
	_, by, alone := a.first.region.Writer(a.first.offset)
	return by, alone
}

// lane returns the lane in which an attempt shows, or -1.
func (a *attempt) lane() int {
	if by, known := a.actor(); known {
		return int(by.Lane)
	}
	return -1
}

// ruling explains an input on which the sides differ.
func (a *attempt) ruling(verdict result.Verdict) result.Ruling {
	r := result.Ruling{Verdict: verdict, Fault: result.WrongValue}
	by, known := a.actor()
	if lane := int(by.Lane); known {
		r.Lane = &lane
	} else if by = (memory.Actor{}); !a.launch.Func.IsKernel() {
		by.Lane = int8(bits.TrailingZeros64(a.launch.Exec))
	}
	r.Inputs = a.inputs(by)
	if d := a.first; d != nil {
		r.Want, r.Got, r.Observation = show(d.want, d.width), show(d.got, d.width), a.place()
		r.Inputs = a.withOldValue(r.Inputs)
	} else {
		r.Fault, r.Observation, r.Reason = string(a.out.fault.Kind), string(a.out.fault.Kind), a.out.fault.Text
	}
	var reasons []string
	switch {
	case verdict == result.Disputed:
		reasons = append(reasons, a.out.doubt)
	case r.Reason != "":
		reasons = append(reasons, r.Reason)
	case a.out.stale != "":
		r.Fault, reasons = result.StaleLoad, append(reasons, a.out.stale+" reads through the scalar cache, which an earlier vector store does not update")
	}
	if a.hardware.RcpAway && verdict == result.Miscompile {
		reasons = append(reasons, "here v_rcp_f32 rounds away from zero, which its error bound of 1 ULP allows; a given chip may need other inputs")
	}
	r.Reason = strings.Join(reasons, "; ")
	return r
}

// withOldValue adds a place that the IR only stores to, if what it held at launch is the wrong value.
func (a *attempt) withOldValue(inputs result.Inputs) result.Inputs {
	d := a.first
	at := slices.Index(a.ir.Buffers, d.region)
	if at < 0 || at >= len(a.launch.Buffers) || a.launch.Buffers[at].Image == nil || d.width < 16 || d.width > 64 {
		return inputs
	}
	size := d.width / 8
	for _, offset := range append([]int{d.offset}, slices.Sorted(d.region.Written())...) {
		if (offset-d.offset)%size == 0 && a.launch.Buffers[at].Image.Get(offset, size) == d.got.Bits {
			if old := (result.Input{Name: placeName(d.region, offset), Value: hex(d.got.Bits, d.width)}); !slices.Contains(inputs, old) {
				inputs = append(inputs, old)
			}
			break
		}
	}
	return inputs
}

// place says where the first difference is.
func (a *attempt) place() string {
	d, f := a.first, a.launch.Func
	if d.region == nil {
		if len(f.Result.Type.Parts) == 1 {
			return "return value"
		}
		return fmt.Sprintf("part %d of the return value", d.part)
	}
	place := placeName(d.region, d.offset)
	line, by, alone := d.region.Writer(d.offset)
	if line != 0 {
		place += fmt.Sprintf(", stored at line %d", line)
	}
	if waves := a.launch.Waves(); alone && f.IsKernel() {
		id, group := a.launch.ItemID(int(by.Wave)%waves, int(by.Lane)), a.launch.GroupIDs()[int(by.Wave)/waves]
		place += fmt.Sprintf(" by work-item %s of group %s", triple(id), triple(group))
	}
	return place
}

// placeName names a byte of a buffer.
func placeName(region *memory.Region, offset int) string {
	if region.PerLane {
		offset %= int(region.Size)
	}
	return fmt.Sprintf("%s+%d", region.Name, offset)
}

func triple(x [3]int) string { return fmt.Sprintf("%d,%d,%d", x[0], x[1], x[2]) }

// maxLoadsShown bounds the values from memory that are listed.
const maxLoadsShown = 24

// inputs lists what one work-item was given.
func (a *attempt) inputs(by memory.Actor) (inputs result.Inputs) {
	launch := a.launch
	add := func(name, value string) { inputs = append(inputs, result.Input{Name: name, Value: value}) }
	several := !launch.Func.IsKernel() && bits.OnesCount64(launch.Exec) > 1
	for i, p := range launch.Func.Params {
		if p.Type.Kind == module.Pointer {
			continue
		}
		value := argument(launch, i, int(by.Lane))
		if several && a.ir.Entangled {
			lanes := make([]string, launch.Wave)
			for lane := range lanes {
				lanes[lane] = argument(launch, i, lane)
			}
			value = "[" + strings.Join(lanes, " ") + "]"
		}
		add("%"+p.Value.Name, value)
	}
	if several {
		add("exec", hex(launch.Exec, launch.Wave))
	}
	if launch.Func.IsKernel() {
		add("group-size", triple(launch.GroupSize))
		add("groups", triple(launch.Groups))
	}
	shown := 0
	for i, b := range launch.Buffers {
		for k := 0; b.Image != nil && k < len(b.Image.Drawn) && shown < maxLoadsShown; k++ {
			// What the first lane has drawn, all may have read.
			if d := b.Image.Drawn[k]; d.By == by || len(b.Image.Drawn) < launch.Wave/2 {
				add(placeName(a.ir.Buffers[i], d.Offset), hex(b.Image.Get(d.Offset, d.Size), 8*d.Size))
				shown++
			}
		}
	}
	return inputs
}

// argument writes a parameter's value in one lane, as -arg reads it.
func argument(launch *abi.Launch, i, lane int) string {
	return scalars(launch.Func.Params[i].Type, func(part int) memory.Word { return memory.Word{Bits: launch.Args[i][part][lane]} })
}

// scalars writes the scalars of a value, with commas between them.
func scalars(t *module.Type, word func(part int) memory.Word) string {
	var texts []string
	for part := 0; part < len(t.Parts); {
		scalar := t.Parts[part].Scalar
		text := ""
		for _, p := range scalar.Parts {
			text, part = show(word(part), p.Bits)+strings.TrimPrefix(text, "0x"), part+1
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, ",")
}
