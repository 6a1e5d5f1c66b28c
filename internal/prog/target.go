package prog

// CPU is a processor, or a set of them.
type CPU uint8

// The modelled processors.
const (
	GFX900 CPU = 1 << iota
	GFX1010
	GFX1030
	GFX1100

	GFX10     = GFX1010 | GFX1030
	GFX10Plus = GFX10 | GFX1100
	AllCPUs   = GFX900 | GFX10Plus
)

// CPUs lists the modelled processors, oldest first.
func CPUs() []CPU { return []CPU{GFX900, GFX1010, GFX1030, GFX1100} }

// ParseCPU returns the processor with that name.
func ParseCPU(name string) (CPU, bool) {
	for _, c := range CPUs() {
		if c.String() == name {
			return c, true
		}
	}
	return 0, false
}

func (c CPU) String() string {
	switch c {
	case GFX900:
		return "gfx900"
	case GFX1010:
		return "gfx1010"
	case GFX1030:
		return "gfx1030"
	case GFX1100:
		return "gfx1100"
	}
	return ""
}

// Since returns the first known release that has the processor.
func (c CPU) Since() int {
	if c == GFX1100 {
		return 15
	}
	return OldestRelease
}

// Target is a processor and the number of lanes in its waves.
type Target struct {
	CPU  CPU
	Wave uint8
}

// DefaultTarget returns the processor with the wave size that LLVM gives it.
func DefaultTarget(c CPU) Target {
	if c == GFX900 {
		return Target{c, 64}
	}
	return Target{c, 32}
}

// MaskDwords returns the size of a lane mask.
func (t Target) MaskDwords() int { return int(t.Wave) / 32 }

// MaskClass returns the register class of a lane mask.
func (t Target) MaskClass() Class {
	if t.Wave == 32 {
		return SReg32XM0XExec
	}
	return SReg64XExec
}

// Exec returns the part of EXEC that the wave uses.
func (t Target) Exec() Reg { return Reg{UnitExec, t.Wave / 32} }

// VCC returns the part of VCC that the wave uses.
func (t Target) VCC() Reg { return Reg{UnitVCC, t.Wave / 32} }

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
