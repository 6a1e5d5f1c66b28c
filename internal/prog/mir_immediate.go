package prog

import (
	"slices"
	"strings"
)

// exactLiteralsSince is the release from which a packed immediate is taken as
// written, and an f64 literal is its high half.
const exactLiteralsSince = 18

// Encoded is what the hardware reads for a MIR immediate.
type Encoded struct {
	Bits uint64
	// Doubt names the disputed fact on which Bits rest, if there is one.
	Doubt string
	// InputOnly: a rewrite that brings in such an immediate has no excuse.
	InputOnly bool
}

func lowBits(width int) uint64 { return ^uint64(0) >> (64 - width) }

// Encode returns what an immediate source becomes once the function's release has encoded it.
func (f *Func) Encode(in *Inst, source int) Encoded {
	info := in.Info()
	o, slot := in.Args[source], info.Sources[source]
	k := o.Imm
	switch {
	case slot.Role == Constant && slot.Bits < 32:
		unused := 64 - slot.Bits
		if slot.Number == Signed {
			return Encoded{Bits: uint64(int64(k) << unused >> unused)}
		}
		return Encoded{Bits: k << unused >> unused}
	case slot.Packed && slot.Bits == 32:
		return packedWideImmediate(info, o)
	case slot.Dwords(f.Target) == 2:
		return f.wideImmediate(info, k, slot)
	case slot.Packed:
		return Encoded{Bits: f.packedImmediate(k, slot)}
	case slot.Bits == 16:
		return f.narrowImmediate(info, o, info.Declared(source, f.Release, f.Target.CPU))
	}
	return Encoded{Bits: k}
}

// A constant for a pair of dwords is the low one.
func packedWideImmediate(info *Info, o Operand) Encoded {
	readsHigh := o.Mods&OpSel != 0 || o.Mods&OpSelHi != 0 && info.Results[0].Packed
	if k := o.Imm & lowBits(32); readsHigh && k != 0 {
		return Encoded{Bits: k, Doubt: "the high dword of a constant in a packed 32-bit operand"}
	}
	return Encoded{Bits: o.Imm & lowBits(32)}
}

// A 64-bit operand has a literal of 32 bits. Pseudo moves are split later, and keep all 64.
func (f *Func) wideImmediate(info *Info, k uint64, slot Slot) Encoded {
	if IsInline(k, 64) || strings.HasSuffix(info.Name, "_PSEUDO") {
		return Encoded{Bits: k}
	}
	value := k & lowBits(32)
	lost := value != k
	switch {
	case slot.IsFloat() && f.Release < exactLiteralsSince:
		value <<= 32
		lost = lost && int64(int32(k)) != int64(k)
	case slot.IsFloat():
		value, lost = k&^lowBits(32), value != 0
	case slot.Number == Signed:
		value = uint64(int32(k))
		lost = value != k
	}
	if lost {
		return Encoded{value, "an immediate of the input cannot be encoded", true}
	}
	return Encoded{Bits: value}
}

// inlineFloatAs returns the inline float with the given bits in another width.
func inlineFloatAs(bits uint64, from, to int) (uint64, bool) {
	floats := InlineFloats(from)
	if i := slices.Index(floats[:], bits&lowBits(from)); i >= 0 {
		return InlineFloats(to)[i], true
	}
	return 0, false
}

// Before exactLiteralsSince, the low half alone picked an inline constant,
// unless the processor could take the whole as a literal.
func (f *Func) packedImmediate(k uint64, slot Slot) uint64 {
	if f.Release >= exactLiteralsSince {
		return k
	}
	if k > lowBits(16) && f.Target.Has(WideOperands) {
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
func inlineHalf(k uint64, slot Slot) (uint64, bool) {
	if n := int64(int16(k)); IsInlineInt(n) {
		return uint64(n), true
	}
	return k & lowBits(16), slot.IsFloat() && IsInline(k, 16)
}

// Releases at which the encoding of a 16-bit operand changes.
const (
	wideIntegersSince   = 19 // an integer picks its inline constant by all 32 bits
	narrowLiteralsSince = 22 // a float literal loses its high half
)

// narrowImmediate is for a 16-bit operand, which LLVM encodes as if it had the type in slot.
func (f *Func) narrowImmediate(info *Info, o Operand, slot Slot) Encoded {
	k := o.Imm
	half, isInlineF32 := inlineFloatAs(k, 32, 16)
	switch {
	case slot.Bits == 32 && isInlineF32: // Such operands belong to f16 opcodes, which read the f16 pattern.
		return Encoded{Bits: half}
	case slot.Bits == 32 || !slot.IsFloat() && f.Release >= wideIntegersSince:
		if isInlineF32 {
			return Encoded{Bits: k, Doubt: "an inline float in a 16-bit integer operand"}
		}
		return Encoded{Bits: k}
	}
	value, inline := inlineHalf(k, slot)
	switch {
	case !inline && slot.IsFloat() && f.Release >= narrowLiteralsSince:
		return Encoded{Bits: k & lowBits(16)}
	case !inline:
		return Encoded{Bits: k}
	}
	// Nothing says what the high half holds, but it can be k's own only if that is a likely one.
	low, _ := o.Sel.Field()
	readsHigh := low >= 16 || o.Mods&OpSel != 0 || info.Unit == Packed && o.Mods&OpSelHi == 0
	wide, _ := inlineFloatAs(k, 16, 32)
	likely := slices.Contains([]uint64{0, lowBits(16), k & lowBits(16), wide >> 16}, k>>16&lowBits(16))
	if readsHigh {
		return Encoded{value, "the high half of an inline constant in a 16-bit operand", !likely}
	}
	return Encoded{Bits: value}
}

// IsInline reports whether the release takes the MIR immediate k, in this
// operand, for an inline constant.
func (s Slot) IsInline(k int64, release int) bool {
	if s.Packed {
		k = int64(int32(k))
	}
	fits16 := k == int64(int16(k)) || k == int64(uint16(k))
	half := func(k int64) bool {
		return IsInlineInt(int64(int16(k))) || s.IsFloat() && IsInline(uint64(k), 16)
	}
	switch {
	case s.Bits != 16:
		return IsInline(uint64(k), min(int(s.Bits), 64))
	case !s.Packed && s.IsFloat():
		return fits16 && half(k)
	case !s.Packed:
		return IsInlineInt(k)
	case release >= 18 && s.IsFloat():
		return IsInlineInt(k) || uint32(k) < 0xff00 && half(k)
	case release >= 18:
		return IsInline(uint64(k), 32)
	case int16(k) == 0 && !fits16:
		return half(int64(int16(k >> 16)))
	}
	return (fits16 || int16(k) == int16(k>>16)) && half(k)
}
