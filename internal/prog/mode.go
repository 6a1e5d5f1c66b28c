package prog

// Denormal says what happens to denormal values.
type Denormal uint8

// The denormal modes. Dynamic is IR only: the mode is an input of the function.
const (
	Keep Denormal = iota
	Flush
	Dynamic
)

// FormatMode is the part of MODE that belongs to one group of float formats.
type FormatMode struct {
	Input, Output Denormal
	// Round is 0 for nearest-even, 1 up, 2 down, 3 toward zero. Neither
	// language can spell any but 0; hardware vectors do.
	Round uint8
}

// Mode is the floating-point MODE register.
type Mode struct {
	IEEE, DX10Clamp bool
	F32, F16F64     FormatMode
	FP16Overflow    bool
	// Assume holds the fast-math flags that the function's attributes give to
	// every float instruction ("no-signed-zeros-fp-math" is NSZ).
	Assume Flags
}

// DefaultMode is the mode of a function that says nothing.
func DefaultMode() Mode { return Mode{IEEE: true, DX10Clamp: true} }

// For returns the mode of the float format with the given width.
func (m Mode) For(bits int) FormatMode {
	if bits == 32 {
		return m.F32
	}
	return m.F16F64
}

// Fields of the MODE register, beside those of rounding and denormals in its low byte.
const (
	modeDX10Clamp    = 1 << 8
	modeIEEE         = 1 << 9
	modeFP16Overflow = 1 << 23
)

// ModeOf returns what the bits of the MODE register mean on a processor.
func ModeOf(register uint32, cpu CPU) Mode {
	format := func(low int) FormatMode {
		return FormatMode{Round: uint8(register >> low & 3), Input: Denormal(^register >> (low + 4) & 1), Output: Denormal(^register >> (low + 5) & 1)}
	}
	if cpu.Has(NoIEEEMode) {
		register |= modeDX10Clamp | modeIEEE
	}
	return Mode{
		F32: format(0), F16F64: format(2),
		DX10Clamp: register&modeDX10Clamp != 0, IEEE: register&modeIEEE != 0, FP16Overflow: register&modeFP16Overflow != 0,
	}
}

// Register returns the bits of the MODE register. A dynamic denormal mode keeps denormals.
func (m Mode) Register() uint32 {
	bitIf := func(set bool, bit uint32) uint32 {
		if set {
			return bit
		}
		return 0
	}
	format := func(f FormatMode) uint32 {
		return uint32(f.Round) | bitIf(f.Input != Flush, 1<<4) | bitIf(f.Output != Flush, 1<<5)
	}
	return format(m.F32) | format(m.F16F64)<<2 | bitIf(m.DX10Clamp, modeDX10Clamp) | bitIf(m.IEEE, modeIEEE) | bitIf(m.FP16Overflow, modeFP16Overflow)
}
