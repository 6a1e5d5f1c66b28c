package prog

import (
	"strconv"
	"strings"
)

// Physical registers are made of 32-bit units, numbered as the hardware's
// source operands are. SGPR n is unit n.
const (
	SGPRs    = 106
	UnitVCC  = 106
	UnitM0   = 124
	UnitNull = 125
	UnitExec = 126
	UnitSCC  = 253
	UnitVGPR = 256
	UnitAGPR = 512
	Units    = 768

	// The further units of whole programs. An aperture is a pair, whose high word is that of flat pointers into it.
	UnitFlatScratch     = 130
	UnitTTMP            = 108
	UnitSharedAperture  = 232
	UnitPrivateAperture = 234
	UnitVCCZ            = 251
	UnitExecZ           = 252
	AllUnits            = Units

	// The virtual registers of whole programs come after the physical ones.
	UnitVirtualVector = AllUnits
	UnitVirtualScalar = 0xa000
	VirtualUnitsEnd   = 0xffff
)

// Reg is a run of physical register units. The zero value is no register.
type Reg struct {
	First uint16
	Count uint8
}

// SGPR returns count scalar registers, from number n on.
func SGPR(n, count int) Reg { return Reg{uint16(n), uint8(count)} }

// VGPR returns count vector registers, from number n on.
func VGPR(n, count int) Reg { return Reg{uint16(UnitVGPR + n), uint8(count)} }

// AGPR returns count accumulation registers, from number n on.
func AGPR(n, count int) Reg { return Reg{uint16(UnitAGPR + n), uint8(count)} }

// SCC returns the scalar condition code.
func SCC() Reg { return Reg{UnitSCC, 1} }

// IsVector reports whether r is made of VGPRs or of AGPRs.
func (r Reg) IsVector() bool { return r.First >= UnitVGPR && r.First < UnitVirtualScalar }

// IsVirtual reports whether r stands for a virtual register of a whole program.
func (r Reg) IsVirtual() bool { return r.First >= UnitVirtualVector }

// End returns the unit after r's last.
func (r Reg) End() int { return int(r.First) + int(r.Count) }

// Overlaps reports whether the two registers share a unit.
func (r Reg) Overlaps(o Reg) bool { return int(r.First) < o.End() && int(o.First) < r.End() }

// IsExec reports whether r is EXEC or a half of it.
func (r Reg) IsExec() bool { return r.Overlaps(Reg{UnitExec, 2}) }

// Append appends the register's name in MIR, with its $.
func (r Reg) Append(b []byte) []byte {
	b = append(b, '$')
	if name := r.specialName(); name != "" {
		return append(b, name...)
	}
	for unit := int(r.First); unit < r.End(); unit++ {
		if unit > int(r.First) {
			b = append(b, '_')
		}
		file := [...]string{"sgpr", "vgpr", "agpr"}[min(unit/UnitVGPR, 2)]
		b = strconv.AppendInt(append(b, file...), int64(unit%UnitVGPR), 10)
	}
	return b
}

func (r Reg) String() string { return string(r.Append(nil)) }

var specialRegs = [...]struct {
	name string
	reg  Reg
}{
	{"exec", Reg{UnitExec, 2}},
	{"scc", Reg{UnitSCC, 1}},
	{"vcc", Reg{UnitVCC, 2}},
	{"exec_lo", Reg{UnitExec, 1}},
	{"exec_hi", Reg{UnitExec + 1, 1}},
	{"vcc_lo", Reg{UnitVCC, 1}},
	{"vcc_hi", Reg{UnitVCC + 1, 1}},
	{"m0", Reg{UnitM0, 1}},
	{"sgpr_null", Reg{UnitNull, 1}},
}

// IsSpecial reports whether r has a name of its own, such as VCC.
func (r Reg) IsSpecial() bool { return r.specialName() != "" }

func (r Reg) specialName() string {
	if r.First < SGPRs || r.IsVector() {
		return ""
	}
	for _, s := range specialRegs {
		if s.reg == r {
			return s.name
		}
	}
	return ""
}

// ParseReg reads a physical register's name, without its $.
func ParseReg(name string) (Reg, bool) {
	for _, s := range specialRegs {
		if s.name == name {
			return s.reg, true
		}
	}
	prefix, base, limit := "sgpr", 0, SGPRs
	if strings.HasPrefix(name, "v") {
		prefix, base, limit = "vgpr", UnitVGPR, UnitAGPR-UnitVGPR
	} else if strings.HasPrefix(name, "a") {
		prefix, base, limit = "agpr", UnitAGPR, Units-UnitAGPR
	}
	var r Reg
	for part := range strings.SplitSeq(name, "_") {
		digits, ok := strings.CutPrefix(part, prefix)
		n, err := strconv.ParseUint(digits, 10, 8)
		if r.Count == 0 {
			r.First = uint16(base + int(n))
		}
		if !ok || err != nil || int(n) >= limit || base+int(n) != r.End() || r.Count == MaxDwords {
			return Reg{}, false
		}
		r.Count++
	}
	return r, true
}

// MaxDwords is the size of the largest register tuple.
const MaxDwords = 32

// SubReg is a run of dwords in a virtual register, or a half of one dword in any register. The zero value is all of it.
type SubReg struct {
	First, Count uint8
	Half         Halfword
}

// Dwords returns how many dwords a proper part touches.
func (s SubReg) Dwords() uint8 { return max(s.Count, min(uint8(s.Half), 1)) }

// Class is the class of a virtual register. The zero value is no class.
type Class uint8

// The classes that generators and rules name. ParseClass knows more.
const (
	SReg32 Class = 1 + iota
	SReg64
	SGPR128
	VGPR32
	VReg64
	VReg96
	VReg128
	SReg32XM0XExec // a wave32 lane mask
	SReg64XExec    // a wave64 lane mask
	SReg32XM0
	SGPR32
	SGPR64
	VGPR16
	AGPR32
	AReg64
	AReg96
	AReg128
	AV32 // a VGPR or an AGPR
	AV64
	SGPR96
)

var classes = [...]struct {
	name   string
	dwords uint8
}{
	{},
	{"sreg_32", 1}, {"sreg_64", 2}, {"sgpr_128", 4},
	{"vgpr_32", 1}, {"vreg_64", 2}, {"vreg_96", 3}, {"vreg_128", 4},
	{"sreg_32_xm0_xexec", 1}, {"sreg_64_xexec", 2}, {"sreg_32_xm0", 1}, {"sgpr_32", 1}, {"sgpr_64", 2},
	{"vgpr_16", 1}, {"agpr_32", 1}, {"areg_64", 2}, {"areg_96", 3}, {"areg_128", 4}, {"av_32", 1}, {"av_64", 2}, {"sgpr_96", 3},
	{"vgpr_16_lo128", 1}, {"av_96", 3}, {"av_128", 4},
	{"areg_64_align2", 2}, {"areg_96_align2", 3}, {"areg_128_align2", 4}, {"av_64_align2", 2}, {"av_96_align2", 3}, {"av_128_align2", 4},
	{"sreg_32_xexec", 1}, {"sreg_32_xexec_hi", 1}, {"sreg_64_xexec_xnull", 2}, {"ccr_sgpr_64", 2},
	{"sreg_96", 3}, {"sreg_128", 4}, {"sgpr_256", 8}, {"sreg_256", 8}, {"sgpr_512", 16},
	{"vgpr_32_lo128", 1}, {"vgpr_32_lo256", 1}, {"vreg_64_align2", 2}, {"vreg_96_align2", 3}, {"vreg_128_align2", 4},
	{"vreg_160", 5}, {"vreg_192", 6}, {"vreg_256", 8}, {"vreg_512", 16},
}

// ParseClass returns the register class with that name.
func ParseClass(name string) (Class, bool) {
	for i := 1; i < len(classes); i++ {
		if classes[i].name == name {
			return Class(i), true
		}
	}
	return 0, false
}

func (c Class) String() string { return classes[c].name }

// Dwords returns the size of the class's registers.
func (c Class) Dwords() int { return int(classes[c].dwords) }

// IsVector reports whether the class holds VGPRs or AGPRs.
func (c Class) IsVector() bool { return c != 0 && classes[c].name[0] == 'v' || c.HasAGPRs() }

// HasAGPRs reports whether the class holds AGPRs, with or without VGPRs.
func (c Class) HasAGPRs() bool { return c != 0 && classes[c].name[0] == 'a' }

// IsHalf reports whether the class holds halves of VGPRs. One counts as a dword.
func (c Class) IsHalf() bool { return c.Dwords() == 1 && strings.HasPrefix(classes[c].name, "vgpr_16") }

// On returns the class, or that of its even tuples where the target needs those.
func (c Class) On(t Target) Class {
	if c.Dwords() > 1 && c.IsVector() && t.Has(UnifiedAGPRs) {
		for i := range classes {
			if rest, ok := strings.CutPrefix(classes[i].name, c.String()); ok && rest == "_align2" {
				return Class(i)
			}
		}
	}
	return c
}

// Null64 returns $sgpr_null64, which discards a 64-bit result. In hardware it
// is the null register twice; here it has units of its own, which nothing reads.
func Null64() Reg { return Reg{UnitExec + 2, 2} }
