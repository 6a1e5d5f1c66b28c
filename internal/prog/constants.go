package prog

// inlineFloats holds ±0.5, ±1, ±2, ±4 and 1/(2π) as f16, f32 and f64.
var inlineFloats = [3][9]uint64{
	{0x3800, 0xb800, 0x3c00, 0xbc00, 0x4000, 0xc000, 0x4400, 0xc400, 0x3118},
	{0x3f000000, 0xbf000000, 0x3f800000, 0xbf800000, 0x40000000, 0xc0000000, 0x40800000, 0xc0800000, 0x3e22f983},
	{
		0x3fe0 << 48, 0xbfe0 << 48, 0x3ff0 << 48, 0xbff0 << 48, 0x4000 << 48, 0xc000 << 48, 0x4010 << 48, 0xc010 << 48,
		0x3fc45f306dc9c882,
	},
}

// InlineFloats returns the float constants of a width (16, 32 or 64) that cost
// no literal. The same index is the same number at every width.
func InlineFloats(bits int) [9]uint64 { return inlineFloats[bits/32] }

// IsInlineInt reports whether k is an integer constant that costs no literal.
func IsInlineInt(k int64) bool { return -16 <= k && k <= 64 }

// IsInline reports whether the low bits of k are an inline constant of that width.
func IsInline(k uint64, bits int) bool {
	unused := 64 - bits
	if IsInlineInt(int64(k) << unused >> unused) {
		return true
	}
	for _, f := range &inlineFloats[bits/32] {
		if f == k<<unused>>unused {
			return true
		}
	}
	return false
}
