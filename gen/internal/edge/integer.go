// Package edge draws the constants at which folds start or stop to apply.
package edge

import (
	"math/bits"

	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/internal/prog"
)

// Mask returns the lowest width bits set.
func Mask(width int) uint64 { return ^uint64(0) >> (64 - width) }

// SignExtend copies bit width-1 of k into the bits above it.
func SignExtend(k uint64, width int) uint64 { return uint64(int64(k) << (64 - width) >> (64 - width)) }

// Int returns an integer of that width, zero-extended.
func Int(d choice.Dice, width int) uint64 {
	var k uint64
	switch d.Weighted(20, 12, 10, 8, 10, 8, 6, 6, 4, 10, 6) {
	case 0:
		k = uint64(choice.Of[int64](d, 0, 0, 1, -1, -1))
	case 1:
		k = uint64(d.Between(-16, 64))
	case 2:
		k = Bit(d, width)
	case 3:
		k = ^Bit(d, width)
	case 4: // around the limits of a field
		k = 1<<choice.Of(d, 7, 8, 15, 15, 16, 16, 23, 24, 31, 32, width-1) + uint64(d.Between(-1, 1))
		if d.OneIn(3) {
			k = -k
		}
	case 5:
		k = Mask(choice.Of(d, 8, 16, 16, 24, 32, d.Between(1, width))) << choice.Of(d, 0, 0, 0, 8, 16, d.Below(width))
	case 6:
		k = uint64(choice.Of[int64](d, -16, -17, 64, 65, -64, -65))
	case 7:
		k = disguisedInline(d, width)
	case 8: // small, but for one bit that a narrower reading loses
		k = uint64(d.Below(9)) + 1<<choice.Of(d, 8, 16, width/2, width-1)
	case 9:
		k = SignExtend(d.Bits(), choice.Of(d, 11, 16, 17))
	default:
		k = d.Bits()
	}
	return k & Mask(width)
}

// Bit returns a power of two below 2^width.
func Bit(d choice.Dice, width int) uint64 {
	return 1 << choice.Of(d, 0, width-1, d.Below(min(width, 7)), d.Below(width), d.Below(width), d.Below(width))
}

// Inline returns a constant that costs no literal in an operand of 16, 32 or 64 bits.
func Inline(d choice.Dice, width int) uint64 {
	if d.OneIn(3) {
		return prog.InlineFloats(width)[d.Below(9)]
	}
	return uint64(d.Between(-16, 64)) & Mask(width)
}

// Shortenable returns a 32-bit literal that a shorter instruction could hold, or nearly.
func Shortenable(d choice.Dice) uint64 {
	bit := Bit(d, 32)
	limit := uint64(choice.Of(d, -1<<15, 1<<15, 1<<16) + d.Between(-1, 1))
	return choice.Of(d, bit, ^bit, disguisedInline(d, 32), limit, SignExtend(d.Bits(), 17), Int(d, 32)) & Mask(32)
}

// disguisedInline returns a literal that one cheap operation makes of an inline constant.
func disguisedInline(d choice.Dice, width int) uint64 {
	k := Inline(d, max(width, 16))
	return choice.Of(d, ^k, ^k, -k, bits.Reverse64(k)>>(64-width), bits.Reverse64(k)>>(64-width))
}

// Pair returns two 16-bit constants in one word.
func Pair(d choice.Dice, float bool) uint64 {
	half := func() uint64 {
		switch d.Weighted(5, 1, 4) {
		case 0:
			if float && !d.OneIn(3) {
				return prog.InlineFloats(16)[d.Below(9)]
			}
			return uint64(choice.Of(d, -1, d.Between(-16, -1), d.Between(1, 64), d.Between(-65, 65))) & 0xffff
		case 1:
			return prog.InlineFloats(32)[d.Below(9)] >> 16
		}
		if float {
			return Float(d, 16)
		}
		return Int(d, 16)
	}
	k := half()
	return choice.Of(d, k, k, k<<16, k<<16|k, k<<16|k, k|0xffff0000, k<<16|0xffff, k<<16|half())
}
