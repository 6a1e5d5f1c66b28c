package edge

import (
	"github.com/difftest/difftest/gen/internal/choice"
	"github.com/difftest/difftest/internal/prog"
)

// format is an IEEE binary format.
type format struct{ width, fraction, bias int }

func formatOf(width int) format {
	return [...]format{{16, 10, 15}, {32, 23, 127}, {64, 52, 1023}}[width/32]
}

// power returns the bits of 2^e, for a normal result.
func (f format) power(e int) uint64 { return uint64(e+f.bias) << f.fraction }

// Power returns the bits of the float 2^e, which must be normal.
func Power(e, width int) uint64 { return formatOf(width).power(e) }

// Float returns the bits of a float of 16, 32 or 64 bits.
func Float(d choice.Dice, width int) uint64 {
	f := formatOf(width)
	infinity, quiet := f.power(f.bias+1), uint64(1)<<(f.fraction-1)
	var k uint64
	switch d.Weighted(12, 9, 6, 4, 11, 7, 16, 12, 7, 6, 4, 6) {
	case 0:
	case 1:
		k = infinity
	case 2:
		k = infinity | quiet | choice.Of(d, 0, 0, 1, d.Bits()&(quiet-1))
	case 3:
		k = infinity | choice.Of(d, 1, quiet>>1, d.Bits()&(quiet-1)|1)
	case 4: // denormal
		k = choice.Of(d, 1, quiet, quiet, 2*quiet-1, Bit(d, f.fraction), d.Bits()&(2*quiet-1))
	case 5: // the ends of the normal range
		k = choice.Of(d, f.power(1-f.bias), f.power(1-f.bias)+1, f.power(f.bias), f.power(f.bias-1), infinity-1)
	case 6:
		return prog.InlineFloats(width)[d.Below(9)]
	case 7: // few digits, as people write them
		k = f.power(d.Between(-3, 9)) | uint64(d.Below(8))<<(f.fraction-3)
	case 8:
		k = f.narrowerLimit(d)
	case 9:
		k = f.power(d.Between(1-f.bias, f.bias))
	case 10: // next to a power of two
		k = f.power(choice.Of(d, 0, 0, -1, 8, f.fraction, -min(f.fraction+1, f.bias-1))) + uint64(choice.Of[int64](d, -1, 1))
	default:
		k = d.Bits() & Mask(width)
	}
	if d.Percent(40) {
		k ^= 1 << (width - 1)
	}
	return k
}

// narrowerLimit returns a value at which a narrower float or an integer overflows or underflows.
func (f format) narrowerLimit(d choice.Dice) uint64 {
	e := choice.Of(d, -25, -24, -20, -15, -14, 15, 16, 31, 32)
	if f.width == 64 && d.OneIn(2) {
		e = choice.Of(d, -150, -149, -127, -126, 127, 128, 63, 53)
	}
	e = max(1-f.bias, min(e, f.bias))
	return f.power(e) + choice.Of(d, 0, 0, ^uint64(0), 1<<(f.fraction-1))
}

// exponent returns a power of two by which to scale a float of that width, as an integer of the given width.
func exponent(d choice.Dice, floatWidth, width int) uint64 {
	f := formatOf(floatWidth)
	var e int
	switch d.Weighted(12, 22, 22, 12, 16, 16) {
	case 0:
	case 1:
		e = d.Between(-8, 8)
	case 2: // where the factor itself, or a product, leaves the range
		e = choice.Of(d, f.bias, -f.bias, -f.bias, 1-f.bias-f.fraction, 2*f.bias+f.fraction, -2*f.bias-f.fraction) + d.Between(-3, 2)
	case 3:
		e = d.Between(-2*f.bias, 2*f.bias)
	case 4: // where a sum of two wraps
		return (1<<(width-1) + uint64(d.Between(-4, 3))) & Mask(width)
	default: // where a narrower reading differs
		e = 1<<min(choice.Of(d, 15, 16, 31, 32, 32, 40), max(width-2, 0)) + d.Between(-2, 4)
		if d.OneIn(3) {
			e = -e
		}
	}
	return uint64(e) & Mask(width)
}

// Classes returns a set of float classes, as class and is.fpclass take it.
func Classes(d choice.Dice) uint64 {
	const nan, inf, normal, denormal, zero, negative, all = 0x3, 0x204, 0x108, 0x90, 0x60, 0x3c, 0x3ff
	if d.OneIn(4) {
		return 1 << d.Below(10)
	}
	var set uint64
	for range d.Weighted(1, 10, 6, 2) {
		group := choice.Of[uint64](d, nan, nan, inf, inf, normal, denormal, zero, zero, zero|denormal, all&^nan, 1<<d.Below(10))
		set |= group & choice.Of[uint64](d, all, all, all, all, negative|nan, all&^negative)
	}
	return choice.Of(d, set, set, set, set, set, set^all, set^all, d.Bits()&all)
}

// Infinity returns the bits of the positive infinity.
func Infinity(width int) uint64 { return Power(formatOf(width).bias+1, width) }
