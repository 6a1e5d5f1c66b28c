package wave

import (
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle/internal/memory"
)

// vector is one dword in every lane.
type vector [term.Lanes]uint32

// registers is the register file of a wave. A vector register gets its first value when it is first used.
type registers struct {
	scalars        [prog.UnitVGPR]uint32
	virtualScalars []uint32
	*vectorFile
	first   func(unit int) vector
	maskLen uint8 // the units of a lane mask
}

// vectorFile holds the vector registers, from the first VGPR on. It is large, so waves hand it on.
type vectorFile struct {
	vectors []vector
	used    []bool
}

func (p *Program) newRegisters(first func(unit int) vector) registers {
	r := registers{first: first, maskLen: p.target.Exec().Count}
	size := prog.AllUnits - prog.UnitVGPR
	if mir := p.object.MIR; mir != nil {
		size, r.virtualScalars = size+len(mir.VectorNames), make([]uint32, len(mir.ScalarNames))
	}
	if last := len(p.spare) - 1; last >= 0 {
		r.vectorFile, p.spare = p.spare[last], p.spare[:last]
		clear(r.used)
	} else {
		r.vectorFile = &vectorFile{make([]vector, size), make([]bool, size)}
	}
	return r
}

func (w *wave) reset(junk uint64) {
	w.junk, w.registers = junk, w.newRegisters(w.firstVector)
	for unit := range prog.UnitFlatScratch + 2 {
		w.scalars[unit] = uint32(memory.Junk(junk, uint64(unit)))
	}
	for i := range w.virtualScalars {
		w.virtualScalars[i] = uint32(memory.Junk(junk, w.object.MIR.ScalarNames[i]))
	}
	w.scalars[prog.UnitSharedAperture+1], w.scalars[prog.UnitPrivateAperture+1] = memory.SharedAperture, memory.PrivateAperture
	w.scalars[prog.UnitSCC] = uint32(junk & 1)
}

func (w *wave) firstVector(unit int) vector {
	if unit >= prog.UnitVirtualVector {
		return junkVector(w.junk+w.object.MIR.VectorNames[unit-prog.UnitVirtualVector], 0)
	}
	return junkVector(w.junk, unit)
}

func (w *wave) release() {
	if w.spare = append(w.spare, w.vectorFile); w.unknown != nil {
		w.spare = append(w.spare, w.unknown.vectorFile)
	}
}

func junkVector(seed uint64, n int) (v vector) {
	for lane := 0; lane < len(v); lane += 2 {
		x := memory.Junk(seed, uint64(n*len(v)+lane))
		v[lane], v[lane+1] = uint32(x), uint32(x>>32)
	}
	return v
}

func filled(x uint32) (v vector) {
	for lane := range v {
		v[lane] = x
	}
	return v
}

func (r *registers) vector(unit int) *vector {
	i := unit - prog.UnitVGPR
	if !r.used[i] {
		r.vectors[i], r.used[i] = r.first(unit), true
	}
	return &r.vectors[i]
}

func (r *registers) scalarUnit(unit int) *uint32 {
	if unit >= prog.UnitVirtualScalar {
		return &r.virtualScalars[unit-prog.UnitVirtualScalar]
	}
	return &r.scalars[unit]
}

// dword returns unit i of any register, in every lane.
func (r *registers) dword(reg prog.Reg, i int) vector {
	if reg.IsVector() {
		return *r.vector(int(reg.First) + i)
	}
	return filled(*r.scalarUnit(int(reg.First) + i))
}

func (r *registers) exec() uint64 { return r.scalar(prog.Reg{First: prog.UnitExec, Count: r.maskLen}) }

// scalar reads one or two scalar registers. No register is 0.
func (r *registers) scalar(reg prog.Reg) uint64 {
	switch {
	case reg.Count == 0:
		return 0
	case reg.First == prog.UnitVCCZ:
		return uint64(bit(r.scalar(prog.Reg{First: prog.UnitVCC, Count: r.maskLen}) == 0))
	case reg.First == prog.UnitExecZ:
		return uint64(bit(r.exec() == 0))
	case reg.Count == 1:
		return uint64(*r.scalarUnit(int(reg.First)))
	}
	return uint64(*r.scalarUnit(int(reg.First))) | uint64(*r.scalarUnit(int(reg.First) + 1))<<32
}

func bit(is bool) uint32 {
	if is {
		return 1
	}
	return 0
}

func (r *registers) setScalar(reg prog.Reg, value uint64) {
	for i := range min(int(reg.Count), 2) {
		*r.scalarUnit(int(reg.First) + i) = uint32(value >> (32 * i))
	}
}

// uniform reads an operand that is no vector register.
func (r *registers) uniform(o *prog.Operand) uint64 {
	if o.Kind == prog.Imm {
		return o.Imm
	}
	return r.scalar(o.Reg)
}

// inLane reads one or two dwords of any register.
func (r *registers) inLane(reg prog.Reg, lane int) uint64 {
	if !reg.IsVector() {
		return r.scalar(reg)
	}
	value := uint64(r.vector(int(reg.First))[lane])
	if reg.Count > 1 {
		value |= uint64(r.vector(int(reg.First) + 1)[lane]) << 32
	}
	return value
}

// read fills a column with an operand of 32 or 64 bits.
func (r *registers) read(column *term.Column, o *prog.Operand, width int) {
	if !o.Reg.IsVector() {
		column.Fill(r.uniform(o) & (^uint64(0) >> (64 - width)))
		return
	}
	low := r.vector(int(o.Reg.First))
	if o.Reg.Count == 1 {
		for lane, x := range low {
			column[lane] = uint64(x)
		}
		return
	}
	for lane, high := range r.vector(int(o.Reg.First) + 1) {
		column[lane] = uint64(high)<<32 | uint64(low[lane])
	}
}

// write sets a register from a column: a vector one in some lanes, and a scalar one from slot 0.
func (r *registers) write(reg prog.Reg, column *term.Column, lanes uint64) {
	if !reg.IsVector() {
		r.setScalar(reg, column[0])
		return
	}
	for i := range int(reg.Count) {
		v, shift := r.vector(int(reg.First)+i), 32*i&63
		for lane := range term.EachLane(lanes) {
			v[lane] = uint32(column[lane] >> shift)
		}
	}
}
