package meaning

import (
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog"
)

// exactLiteralsSince is the release from which a packed immediate is taken as
// written, and an f64 literal is its high half.
const exactLiteralsSince = 18

// immediate returns the bits that the hardware reads, once the function's release has encoded the operand.
func (s *state) immediate(source int) uint64 {
	o, slot := s.in.Args[source], s.info.Sources[source]
	k := o.Imm
	switch {
	case slot.Role == prog.Constant && slot.Bits < 32:
		unused := 64 - slot.Bits
		if slot.Number == prog.Signed {
			return uint64(int64(k) << unused >> unused)
		}
		return k << unused >> unused
	case slot.Dwords(s.f.Target) == 2:
		return s.wideImmediate(k, slot)
	case slot.Packed:
		return s.packedImmediate(k, slot)
	case slot.Bits == 16:
		return s.narrowImmediate(o, s.info.Declared(source, s.f.Release, s.f.Target.CPU))
	}
	return k
}

// A 64-bit operand has a literal of 32 bits. Pseudo moves are split later, and keep all 64.
func (s *state) wideImmediate(k uint64, slot prog.Slot) uint64 {
	if prog.IsInline(k, 64) || strings.HasSuffix(s.info.Name, "_PSEUDO") {
		return k
	}
	value := k & ones(32)
	lost := value != k
	switch {
	case slot.IsFloat() && s.f.Release < exactLiteralsSince:
		value <<= 32
		lost = lost && int64(int32(k)) != int64(k)
	case slot.IsFloat():
		value, lost = k&^ones(32), value != 0
	case slot.Number == prog.Signed:
		value = uint64(int32(k))
		lost = value != k
	}
	s.doubt(s.g.Bool(lost && !s.Rewritten), "an immediate of the input cannot be encoded")
	return value
}

// inlineFloatAs returns the inline float with the given bits in another width.
func inlineFloatAs(bits uint64, from, to int) (uint64, bool) {
	floats := prog.InlineFloats(from)
	if i := slices.Index(floats[:], bits&ones(from)); i >= 0 {
		return prog.InlineFloats(to)[i], true
	}
	return 0, false
}

// Before exactLiteralsSince, the low half alone picked an inline constant,
// unless the processor could take the whole as a literal.
func (s *state) packedImmediate(k uint64, slot prog.Slot) uint64 {
	if s.f.Release >= exactLiteralsSince {
		return k
	}
	if k > ones(16) && s.f.Target.Has(prog.WideOperands) {
		if half, ok := inlineFloatAs(k, 32, 16); ok && slot.IsFloat() {
			return half
		}
		return k
	}
	if value, ok := inlineHalf(k, slot); ok {
		return value
	}
	return k
}

// inlineHalf expands the inline constant that k's low 16 bits pick, if they pick one.
func inlineHalf(k uint64, slot prog.Slot) (uint64, bool) {
	if n := int64(int16(k)); prog.IsInlineInt(n) {
		return uint64(n), true
	}
	return k & ones(16), slot.IsFloat() && prog.IsInline(k, 16)
}

// Releases at which the encoding of a 16-bit operand changes.
const (
	wideIntegersSince   = 19 // an integer picks its inline constant by all 32 bits
	narrowLiteralsSince = 22 // a float literal loses its high half
)

// narrowImmediate is for a 16-bit operand, which LLVM encodes as if it had the type in slot.
func (s *state) narrowImmediate(o prog.Operand, slot prog.Slot) uint64 {
	k := o.Imm
	half, isInlineF32 := inlineFloatAs(k, 32, 16)
	switch {
	case slot.Bits == 32 && isInlineF32: // Such operands belong to f16 opcodes, which read the f16 pattern.
		return half
	case slot.Bits == 32 || !slot.IsFloat() && s.f.Release >= wideIntegersSince:
		s.doubt(s.g.Bool(isInlineF32), "an inline float in a 16-bit integer operand")
		return k
	}
	value, inline := inlineHalf(k, slot)
	switch {
	case !inline && slot.IsFloat() && s.f.Release >= narrowLiteralsSince:
		return k & ones(16)
	case !inline:
		return k
	}
	// Nothing says what the high half holds, but it can be k's own only if that is a likely one.
	low, _ := o.Sel.Field()
	readsHigh := low >= 16 || o.Mods&prog.OpSel != 0 || s.info.Unit == prog.Packed && o.Mods&prog.OpSelHi == 0
	wide, _ := inlineFloatAs(k, 16, 32)
	likely := slices.Contains([]uint64{0, ones(16), k & ones(16), wide >> 16}, k>>16&ones(16))
	s.doubt(s.g.Bool(readsHigh && (likely || !s.Rewritten)), "the high half of an inline constant in a 16-bit operand")
	return value
}
