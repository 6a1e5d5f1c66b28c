package fold

import "github.com/difftest/difftest/internal/prog"

// wholeLiteralsSince is the release from which the number in the text is the
// operand's value for f64 and packed operands too.
const wholeLiteralsSince = 18

// immediateValue returns what the number k encodes as source i of the opcode.
// It knows only the spellings that lose no bits and that no source disputes.
func immediateValue(f *prog.Func, info *prog.Info, i int, k uint64) constant {
	switch slot := info.Sources[i]; {
	case info.Op == opSMov64Any || info.Op == opVMov64: // expanded into two moves
		return constant{k, true}
	case slot.Role == prog.Constant:
		return constant{}
	case slot.Packed:
		return constant{k & ones(32), fits(k, 32) && packedIsExact(f, slot, uint32(k))}
	case slot.Bits == 16:
		// Whether an integer operand gets the f16 or the f32 pattern of an inline float is disputed.
		return constant{k & ones(16), fits(k, 16) && (slot.IsFloat() || !isInlineFloat(k, 16))}
	case slot.Bits == 64:
		return wideValue(f, slot, k)
	default:
		return constant{k & ones(32), slot.Bits == 32}
	}
}

// wideValue is immediateValue for 64 bits, of which a literal supplies 32.
func wideValue(f *prog.Func, slot prog.Slot, k uint64) constant {
	switch {
	case prog.IsInline(k, 64):
		return constant{k, true}
	case slot.IsFloat() && f.Release < wholeLiteralsSince:
		return constant{k << 32, fits(k, 32)}
	case slot.IsFloat():
		return constant{k, uint32(k) == 0}
	case slot.Number == prog.Signed:
		return constant{k, k == signExtend(k, 32)}
	}
	return constant{k, k <= ones(32)}
}

// packedIsExact reports whether a packed operand written as k gets both halves of k.
func packedIsExact(f *prog.Func, slot prog.Slot, k uint32) bool {
	wide := uint64(k)
	switch {
	case prog.IsInlineInt(int64(int32(k))), slot.IsFloat() && wide <= ones(16) && isInlineFloat(wide, 16):
		return true
	case f.Release >= wholeLiteralsSince:
		return f.Target.Has(prog.WideOperands) || !slot.IsFloat() && prog.IsInline(wide, 32)
	}
	// Older encoders pick an inline constant by a part of k.
	return f.Target.Has(prog.WideOperands) && !prog.IsInline(wide, 16) && !prog.IsInline(wide, 32)
}

// immediateFor returns an immediate that gives source i of the opcode the low
// bits of value, if there is one.
func immediateFor(f *prog.Func, info *prog.Info, i int, value uint64) (prog.Operand, bool) {
	slot := info.Sources[i]
	bits := slotBits(slot)
	value &= ones(bits)
	k := signExtend(value, bits)
	switch {
	case prog.IsInlineInt(int64(k)):
	case slot.Bits == 16:
		k = value
	case slot.Bits == 64 && slot.IsFloat() && f.Release < wholeLiteralsSince && !prog.IsInline(value, 64):
		k = value >> 32
	}
	return prog.Immediate(int64(k)), immediateValue(f, info, i, k) == constant{value, true}
}

func slotBits(slot prog.Slot) int {
	if slot.Packed {
		return 2 * int(slot.Bits)
	}
	return int(slot.Bits)
}

func isInlineFloat(k uint64, bits int) bool {
	return prog.IsInline(k, bits) && !prog.IsInlineInt(int64(signExtend(k, bits)))
}

// fits reports whether k is a signed or an unsigned number of that many bits.
func fits(k uint64, bits int) bool { return k <= ones(bits) || k == signExtend(k, bits) }

func ones(bits int) uint64 { return ^uint64(0) >> (64 - bits) }

func signExtend(k uint64, bits int) uint64 { return uint64(int64(k<<(64-bits)) >> (64 - bits)) }
