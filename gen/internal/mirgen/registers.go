package mirgen

import (
	"math/bits"

	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/internal/prog"
)

// Cases keep clear of the scratch descriptor below firstSGPR and the stack pointer at endSGPR.
const (
	firstSGPR = 4
	endSGPR   = 32
	endVGPR   = 48
)

// In SSA form, cases write no VGPR below writtenVGPRs. Their neighbours in a
// pack read inputs from there, and a pass would take the write for a definition.
const writtenVGPRs = endVGPR

// shape is the size and the bank of a register.
type shape struct {
	dwords int
	vector bool
}

func (b *Builder) shapeOf(o prog.Operand) shape { return shape{b.f.Dwords(o), b.f.IsVector(o)} }

func (b *Builder) maskShape() shape { return shape{dwords: b.f.Target.MaskDwords()} }

func (s shape) class() prog.Class {
	if s.vector {
		return [...]prog.Class{1: prog.VGPR32, prog.VReg64, prog.VReg96, prog.VReg128}[s.dwords]
	}
	return [...]prog.Class{1: prog.SReg32, 2: prog.SReg64, 3: prog.SGPR96, 4: prog.SGPR128}[s.dwords]
}

// fresh returns an unused physical register to write.
func (b *Builder) fresh(s shape) prog.Operand { return b.writable(b.unused(s)) }

func (b *Builder) writable(o prog.Operand) prog.Operand {
	if o.Reg.IsVector() && !b.f.Allocated {
		o.Reg.First += writtenVGPRs
	}
	return o
}

// unused returns a physical register that the case has not used yet, while there are any.
func (b *Builder) unused(s shape) prog.Operand {
	if s.vector {
		if b.nextVGPR += b.nextVGPR - b.aligned(b.nextVGPR, s); b.nextVGPR+s.dwords > endVGPR {
			b.nextVGPR = 0
		}
		b.nextVGPR += s.dwords
		return prog.Register(prog.VGPR(b.nextVGPR-s.dwords, s.dwords))
	}
	step := 1 << bits.Len(uint(s.dwords-1))
	first := (b.nextSGPR + step - 1) / step * step
	if first+s.dwords > endSGPR {
		first = firstSGPR
	}
	b.nextSGPR = first + s.dwords
	return prog.Register(prog.SGPR(first, s.dwords))
}

// aligned rounds the start of a tuple of VGPRs down, where the target needs an even one.
func (b *Builder) aligned(first int, s shape) int {
	return first &^ when(s.dwords > 1 && b.f.Target.Has(prog.UnifiedAGPRs))
}

func (b *Builder) isEven(o prog.Operand) bool {
	first := int(o.Reg.First) + int(o.Sub.First)
	return !b.f.IsVector(o) || b.aligned(first, b.shapeOf(o)) == first
}

// overlapping returns a physical register among or next to those in use, whatever tuples they form.
func (b *Builder) overlapping(s shape) prog.Operand {
	if s.vector {
		return b.writable(prog.Register(prog.VGPR(b.aligned(b.Below(max(b.nextVGPR, 1)), s), s.dwords)))
	}
	first := b.Between(firstSGPR, max(min(b.nextSGPR, endSGPR)-1, firstSGPR))
	return prog.Register(prog.SGPR(first/s.dwords*s.dwords, s.dwords))
}

// register returns a new register to write.
func (b *Builder) register(s shape, class prog.Class) prog.Operand {
	if b.f.Allocated || b.with.physical && b.OneIn(5) {
		return b.fresh(s)
	}
	return b.f.NewValue(prog.Value{Class: class})
}

// input returns a new input of the case.
func (b *Builder) input(s shape) prog.Operand { return b.inputOf(s, s.class()) }

func (b *Builder) inputOf(s shape, class prog.Class) prog.Operand {
	o := b.unused(s)
	if !b.f.Allocated && (!b.with.physical || b.OneIn(4)) {
		def := b.f.NewValue(prog.Value{Class: class})
		b.entry = append(b.entry, prog.Inst{Op: opCopy, Defs: [2]prog.Operand{def}, Args: b.arena.Operands(o)})
		o = def
	}
	b.inputs = append(b.inputs, o)
	return o
}

// part returns count dwords of a register, from dword first on.
func (b *Builder) part(o prog.Operand, first, count int) prog.Operand {
	switch {
	case count == b.f.Dwords(o):
	case o.Kind == prog.Physical:
		o.Reg = prog.Reg{First: o.Reg.First + uint16(first), Count: uint8(count)}
	default:
		o.Sub = prog.SubReg{First: o.Sub.First + uint8(first), Count: uint8(count)}
	}
	return o
}

// anyPart returns some part of a register, aligned as SGPR tuples must be.
func (b *Builder) anyPart(o prog.Operand, count int) prog.Operand {
	first := b.Below(b.f.Dwords(o) - count + 1)
	if !b.f.IsVector(o) {
		first = first / count * count
	}
	return b.part(o, b.aligned(first, shape{dwords: count}), count)
}

// existing returns a register of that shape that already holds a value, or else a new input.
func (b *Builder) existing(s shape) prog.Operand {
	count := len(b.inputs) + len(b.f.Insts)
	start := b.Below(count + 1)
	for n := range count {
		var o prog.Operand
		if i := (start + n) % count; i < len(b.inputs) {
			o = b.inputs[i]
		} else {
			o = plain(b.f.Insts[i-len(b.inputs)].Defs[0])
		}
		has := b.shapeOf(o)
		if has == s || b.with.subregs && has.vector == s.vector && has.dwords > s.dwords {
			return b.anyPart(o, s.dwords)
		}
	}
	return b.input(s)
}

// plain returns the operand without its modifiers and marks.
func plain(o prog.Operand) prog.Operand {
	return prog.Operand{Kind: o.Kind, Imm: o.Imm, ID: o.ID, Reg: o.Reg, Sub: o.Sub, Marks: o.Marks & prog.MarkUndef}
}

// special returns all or half of EXEC or VCC, or M0.
func (b *Builder) special() prog.Operand {
	whole := choice.Of(b.Dice, b.f.Target.Exec(), b.f.Target.Exec(), b.f.Target.VCC(), prog.Reg{First: prog.UnitM0, Count: 1})
	return b.wholeOrHalf(prog.Register(whole))
}

func (b *Builder) wholeOrHalf(o prog.Operand) prog.Operand {
	if b.OneIn(3) {
		return b.anyPart(o, 1)
	}
	return o
}
