package wave

import (
	"math/bits"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/code"
	"github.com/difftest/difftest/internal/term"
)

// fetch returns unit i of a place, with a half in the low bits.
func (r *registers) fetch(p code.Place, i int) vector {
	v := r.dword(p.Reg, i)
	if p.Half != 0 {
		for lane := range v {
			v[lane] = v[lane] >> halfShift(p.Half) & 0xffff
		}
	}
	return v
}

func halfShift(half code.Halves) uint32 { return 16 * bit(half == code.High) }

// deposit sets unit i of a place: a vector one in some lanes, and a scalar one from the first of them.
func (r *registers) deposit(p code.Place, i int, v *vector, lanes uint64) {
	shift, mask := halfShift(p.Half), ^uint32(0)
	if p.Half != 0 {
		mask = 0xffff << shift
	}
	if !p.Reg.IsVector() {
		x := r.scalarUnit(int(p.Reg.First) + i)
		*x = *x&^mask | v[bits.TrailingZeros64(lanes)%term.Lanes]<<shift&mask
		return
	}
	x := r.vector(int(p.Reg.First) + i)
	for lane := range term.EachLane(lanes) {
		x[lane] = x[lane]&^mask | v[lane]<<shift&mask
	}
}

// copy makes the moves of an instruction in a register file.
func (w *wave) copy(in *code.Inst, file *registers) {
	if in.Indexing != nil {
		w.copyIndexed(in, file)
		return
	}
	values, lanes := w.copied[:0], w.exec()
	for _, m := range in.Moves {
		for i := range int(m.Src.Reg.Count) {
			values = append(values, file.fetch(m.Src, i))
		}
	}
	w.copied = values
	for _, m := range in.Moves {
		for i := range int(m.Src.Reg.Count) {
			if file == &w.registers && m.Src.Reg.IsVector() && !m.Dst.Reg.IsVector() && !isUniform(&values[i], lanes) {
				w.fail(Unmodelled, "the lanes differ in a value that goes to a scalar register, which a later pass has to mend")
			}
			file.deposit(m.Dst, i, &values[i], lanes)
		}
		values = values[m.Src.Reg.Count:]
	}
}

func isUniform(v *vector, lanes uint64) bool {
	for lane := range term.EachLane(lanes) {
		if v[lane] != v[bits.TrailingZeros64(lanes)] {
			return false
		}
	}
	return true
}

func (w *wave) copyIndexed(in *code.Inst, file *registers) {
	x, lanes := in.Indexing, w.exec()
	if !in.Moves[0].Dst.Reg.IsVector() {
		lanes = max(lanes&-lanes, 1)
	}
	for lane := range term.EachLane(lanes) {
		m := in.Moves[0]
		moved := &m.Src.Reg
		if x.Operand == code.IndexedResult {
			moved = &m.Dst.Reg
		}
		first := int(moved.First) + x.Offset + int(int32(uint32(w.inLane(x.By, lane))&x.Mask))
		if first < int(x.Within.First) || first+int(moved.Count) > x.Within.End() {
			if file == w.unknown {
				w.giveUp("its index is out of range")
			}
			continue
		}
		moved.First = uint16(first)
		for i := range int(m.Src.Reg.Count) {
			v := file.fetch(m.Src, i)
			file.deposit(m.Dst, i, &v, 1<<lane)
		}
	}
}

// fill sets all of a place in some lanes.
func (r *registers) fill(p code.Place, x uint32, lanes uint64) {
	if p.Reg == prog.SCC() {
		x &= 1
	}
	v := filled(x)
	for i := range int(p.Reg.Count) {
		r.deposit(p, i, &v, lanes)
	}
}
