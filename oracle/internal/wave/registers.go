package wave

import (
	"sync"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/memory"
)

// vector is one dword in every lane.
type vector [term.Lanes]uint32

// registers is the register file of a wave. A vector register gets its junk when it is first used.
type registers struct {
	scalars [prog.UnitVGPR]uint32
	vectors *[prog.AllUnits - prog.UnitVGPR]vector
	used    [prog.AllUnits - prog.UnitVGPR]bool
	junk    uint64
}

var vectorFiles = sync.Pool{New: func() any { return new([prog.AllUnits - prog.UnitVGPR]vector) }}

func (r *registers) reset(junk uint64) {
	r.junk = junk
	r.vectors, _ = vectorFiles.Get().(*[prog.AllUnits - prog.UnitVGPR]vector)
	for unit := range prog.UnitFlatScratch + 2 {
		r.scalars[unit] = uint32(memory.Junk(junk, uint64(unit)))
	}
	r.scalars[prog.UnitSharedAperture+1], r.scalars[prog.UnitPrivateAperture+1] = memory.SharedAperture, memory.PrivateAperture
	r.scalars[prog.UnitSCC] = uint32(junk & 1)
}

func (r *registers) release() { vectorFiles.Put(r.vectors) }

func junkVector(seed uint64, n int) (v vector) {
	for lane := 0; lane < len(v); lane += 2 {
		x := memory.Junk(seed, uint64(n*len(v)+lane))
		v[lane], v[lane+1] = uint32(x), uint32(x>>32)
	}
	return v
}

func (r *registers) vector(unit int) *vector {
	i := unit - prog.UnitVGPR
	if !r.used[i] {
		r.vectors[i], r.used[i] = junkVector(r.junk, unit), true
	}
	return &r.vectors[i]
}

func (w *wave) exec() uint64 { return w.scalar(w.target.Exec()) }

// scalar reads one or two scalar registers. No register is 0.
func (w *wave) scalar(reg prog.Reg) uint64 {
	switch {
	case reg.Count == 0:
		return 0
	case reg.First == prog.UnitVCCZ:
		return uint64(bit(w.scalar(w.target.VCC()) == 0))
	case reg.First == prog.UnitExecZ:
		return uint64(bit(w.exec() == 0))
	case reg.Count == 1:
		return uint64(w.scalars[reg.First])
	}
	return uint64(w.scalars[reg.First]) | uint64(w.scalars[reg.First+1])<<32
}

func bit(is bool) uint32 {
	if is {
		return 1
	}
	return 0
}

func (w *wave) setScalar(reg prog.Reg, value uint64) {
	for i := range min(int(reg.Count), 2) {
		w.scalars[int(reg.First)+i] = uint32(value >> (32 * i))
	}
}

// uniform reads an operand that is no vector register.
func (w *wave) uniform(o *prog.Operand) uint64 {
	if o.Kind == prog.Imm {
		return o.Imm
	}
	return w.scalar(o.Reg)
}

// inLane reads one or two dwords of any register.
func (w *wave) inLane(reg prog.Reg, lane int) uint64 {
	if !reg.IsVector() {
		return w.scalar(reg)
	}
	value := uint64(w.vector(int(reg.First))[lane])
	if reg.Count > 1 {
		value |= uint64(w.vector(int(reg.First) + 1)[lane]) << 32
	}
	return value
}

// read fills a column with an operand of 32 or 64 bits.
func (w *wave) read(column *term.Column, o *prog.Operand, width int) {
	if !o.Reg.IsVector() {
		column.Fill(w.uniform(o) & (^uint64(0) >> (64 - width)))
		return
	}
	low := w.vector(int(o.Reg.First))
	if o.Reg.Count == 1 {
		for lane, x := range low {
			column[lane] = uint64(x)
		}
		return
	}
	for lane, high := range w.vector(int(o.Reg.First) + 1) {
		column[lane] = uint64(high)<<32 | uint64(low[lane])
	}
}

// write sets a register from a column: a vector one in some lanes, and a scalar one from slot 0.
func (w *wave) write(reg prog.Reg, column *term.Column, lanes uint64) {
	if !reg.IsVector() {
		w.setScalar(reg, column[0])
		return
	}
	for i := range int(reg.Count) {
		v, shift := w.vector(int(reg.First)+i), 32*i&63
		for lane := range term.EachLane(lanes) {
			v[lane] = uint32(column[lane] >> shift)
		}
	}
}
