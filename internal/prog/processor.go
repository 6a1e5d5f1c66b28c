package prog

import (
	"iter"
	"math/bits"
	"strings"
)

// Features are the ways in which processors differ. Code asks for a feature, and never for a processor.
type Features uint32

// The features.
const (
	// Wave32: waves have 32 lanes, unless 64 are asked for.
	Wave32 Features = 1 << iota
	// WideOperands: VOP3 and VOP3P take a literal, an instruction reads two scalars, and there is a null register.
	WideOperands
	// KeepsHighHalf: every 16-bit result leaves the other half of its register alone.
	KeepsHighHalf
	// CmpxOnlyExec: v_cmpx writes no mask besides EXEC.
	CmpxOnlyExec
	// StoreCounter: stores are counted apart from loads.
	StoreCounter
	HasSDWA
	// True16: 16-bit operands name the halves of registers. The encodings are gfx11's.
	True16
	// SplitCounters: gfx12's waits, split barriers, and group ids in trap registers.
	SplitCounters
	// NoIEEEMode: NaNs are always quieted, clamp always gives 0 for one, and omod always acts.
	NoIEEEMode
	// UnifiedAGPRs: AGPRs follow the VGPRs in one file, which is allotted in eights.
	UnifiedAGPRs
	// PackedItemIDs: a kernel gets its three work-item ids in v0.
	PackedItemIDs
	// ArchitectedScratch: the hardware sets up flat scratch.
	ArchitectedScratch
	// FlatScratch: the stack is reached by scratch_* instructions, and its pointer counts one lane's bytes.
	FlatScratch
	// SRAMECC: memory may have error correction, under which a d16 load clears the other half.
	SRAMECC

	// The rest say only which opcodes there are.
	hasMadMix
	hasFmaMix
	hasMadF32
	hasFmacF32 // and v_xnor
	hasFmaakF32
	hasFmaLegacy
	hasExports
	// HasAGPRs: there is a second file of vector registers.
	HasAGPRs
	hasPackedF32 // and v_fmac_f64
	hasMove64    // and v_lshl_add_u64
	// HasScalarFloat: also, the second source of DPP need not be a VGPR.
	HasScalarFloat
)

const (
	vega   = HasSDWA | hasMadF32 | hasExports
	gfx9   = vega | hasMadMix
	vega20 = vega | hasFmaMix | hasFmacF32 | SRAMECC
	cdna2  = vega20&^hasExports | HasAGPRs | UnifiedAGPRs | PackedItemIDs | hasPackedF32
	cdna3  = cdna2&^hasMadF32 | ArchitectedScratch | FlatScratch | hasMove64 | hasFmaakF32
	rdna   = Wave32 | WideOperands | KeepsHighHalf | CmpxOnlyExec | StoreCounter | hasFmaMix | hasFmacF32 | hasFmaakF32 | hasExports
	rdna1  = rdna | HasSDWA | hasMadF32
	rdna2  = rdna | HasSDWA | hasFmaLegacy
	gfx11  = rdna | True16 | PackedItemIDs | ArchitectedScratch | FlatScratch | hasFmaLegacy
	gfx115 = gfx11 | HasScalarFloat
	gfx12  = gfx115 | SplitCounters | NoIEEEMode
)

type processor struct {
	name     string
	machine  uint8 // its number in an ELF header
	since    int   // the first known release that has it
	features Features
}

// processors has a row for each bit of CPU. Those that code names come first.
var processors = [...]processor{
	{"gfx900", 0x2c, 11, gfx9},
	{"gfx1010", 0x33, 11, rdna1},
	{"gfx1030", 0x36, 11, rdna2},
	{"gfx1100", 0x41, 15, gfx11},

	{"gfx902", 0x2d, 11, gfx9},
	{"gfx904", 0x2e, 11, vega | hasFmaMix},
	{"gfx906", 0x2f, 11, vega20},
	{"gfx908", 0x30, 11, vega20 | HasAGPRs},
	{"gfx909", 0x31, 11, gfx9},
	{"gfx90c", 0x32, 12, gfx9},
	{"gfx90a", 0x3f, 13, cdna2},
	{"gfx940", 0x40, 15, cdna3},
	{"gfx941", 0x4b, 17, cdna3},
	{"gfx942", 0x4c, 17, cdna3},
	{"gfx950", 0x4f, 20, cdna3},
	{"gfx1011", 0x34, 11, rdna1},
	{"gfx1012", 0x35, 11, rdna1},
	{"gfx1013", 0x42, 13, rdna1},
	{"gfx1031", 0x37, 12, rdna2},
	{"gfx1032", 0x38, 12, rdna2},
	{"gfx1033", 0x39, 12, rdna2},
	{"gfx1034", 0x3e, 13, rdna2},
	{"gfx1035", 0x3d, 13, rdna2},
	{"gfx1036", 0x45, 15, rdna2},
	{"gfx1101", 0x46, 15, gfx11},
	{"gfx1102", 0x47, 15, gfx11},
	{"gfx1103", 0x44, 15, gfx11},
	{"gfx1150", 0x43, 17, gfx115},
	{"gfx1151", 0x4a, 17, gfx115},
	{"gfx1152", 0x55, 19, gfx115},
	{"gfx1153", 0x58, 20, gfx115},
	{"gfx1200", 0x48, 18, gfx12},
	{"gfx1201", 0x4e, 18, gfx12},
	{"gfx12-generic", 0x59, 21, gfx12}, // before that, llc needs a flag for its kind of object
}

// CPU is a processor, or a set of them.
type CPU uint64

// The processors to which a finding is moved, if it fails there too.
const (
	GFX900 CPU = 1 << iota
	GFX1010
	GFX1030
	GFX1100

	AllCPUs CPU = 1<<len(processors) - 1
)

// The generations, for the rows of opcodes.
var (
	gfx10On  = having(Wave32)
	gfx11On  = having(True16)
	gfx12On  = having(SplitCounters)
	anyGFX9  = AllCPUs &^ gfx10On
	anyGFX10 = gfx10On &^ gfx11On
	anyGFX11 = gfx11On &^ gfx12On
)

// CampaignCPUs returns the processors for which cases are generated unless others are asked for.
func CampaignCPUs() (set CPU) {
	for name := range strings.FieldsSeq("gfx900 gfx908 gfx90a gfx942 gfx950 gfx1010 gfx1030 gfx1100 gfx1150 gfx1200 gfx1201") {
		cpu, _ := AllCPUs.Named(name)
		set |= cpu
	}
	return set
}

// Generations returns the processors of gfx9, gfx10, gfx11 and gfx12. Within one, an opcode has one spelling.
func Generations() [4]CPU { return [...]CPU{anyGFX9, anyGFX10, anyGFX11, gfx12On} }

// Generation returns the index in Generations of one processor.
func (c CPU) Generation() int {
	return bits.OnesCount32(uint32(c.row().features & (Wave32 | True16 | SplitCounters)))
}

func having(features Features) (set CPU) {
	for cpu := range AllCPUs.Each() {
		if cpu.Has(features) {
			set |= cpu
		}
	}
	return set
}

// Each yields the processors of a set.
func (c CPU) Each() iter.Seq[CPU] {
	return func(yield func(CPU) bool) {
		for rest := c; rest != 0 && yield(rest&-rest); {
			rest &= rest - 1
		}
	}
}

// Names returns the names of the processors in a set.
func (c CPU) Names() (names []string) {
	for cpu := range c.Each() {
		names = append(names, cpu.String())
	}
	return names
}

// Named returns the processor of the set that has the name.
func (c CPU) Named(name string) (CPU, bool) {
	return c.find(func(p *processor) bool { return p.name == name })
}

// CPUOfMachine returns the processor that an ELF header names.
func CPUOfMachine(number uint8) (CPU, bool) {
	return AllCPUs.find(func(p *processor) bool { return p.machine == number })
}

func (c CPU) find(matches func(*processor) bool) (CPU, bool) {
	for cpu := range c.Each() {
		if matches(cpu.row()) {
			return cpu, true
		}
	}
	return 0, false
}

// row returns an empty row for a set of several processors, or of none.
func (c CPU) row() *processor {
	if c&AllCPUs == 0 || c&(c-1) != 0 {
		return &processor{since: OldestRelease}
	}
	return &processors[bits.TrailingZeros64(uint64(c))]
}

func (c CPU) String() string { return c.row().name }

// Since returns the first known release that has the processor.
func (c CPU) Since() int { return c.row().since }

// Has reports whether the processor has any of the features, unless they are switched off.
func (c CPU) Has(features Features) bool { return c.row().features&features != 0 }
