package isa

import (
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/prog"
)

var specialRegisters = map[string]prog.Reg{
	"vcc": {First: prog.UnitVCC, Count: 2}, "vcc_lo": {First: prog.UnitVCC, Count: 1}, "vcc_hi": {First: prog.UnitVCC + 1, Count: 1},
	"exec": {First: prog.UnitExec, Count: 2}, "exec_lo": {First: prog.UnitExec, Count: 1}, "exec_hi": {First: prog.UnitExec + 1, Count: 1},
	"m0": {First: prog.UnitM0, Count: 1}, "null": {}, "off": {},
	"flat_scratch":    {First: prog.UnitFlatScratch, Count: 2},
	"flat_scratch_lo": {First: prog.UnitFlatScratch, Count: 1}, "flat_scratch_hi": {First: prog.UnitFlatScratch + 1, Count: 1},
	"src_shared_base": {First: prog.UnitSharedAperture, Count: 2}, "src_private_base": {First: prog.UnitPrivateAperture, Count: 2},
	"src_scc": prog.SCC(), "src_vccz": {First: prog.UnitVCCZ, Count: 1}, "src_execz": {First: prog.UnitExecZ, Count: 1},
}

var registerFiles = [...]struct {
	prefix      string
	first, size int
}{{"s", 0, prog.SGPRs}, {"v", prog.UnitVGPR, 256}, {"a", prog.UnitAGPR, 256}, {"ttmp", prog.UnitTTMP, 16}}

// parseRegister reads a name such as v1 or s[4:7]. null and off are the zero Reg.
func parseRegister(text string) (prog.Reg, bool) {
	if reg, special := specialRegisters[text]; special {
		return reg, true
	}
	for _, file := range registerFiles {
		span, inFile := strings.CutPrefix(text, file.prefix)
		from, to, several := strings.Cut(strings.Trim(span, "[]"), ":")
		if !several {
			to = from
		}
		first, firstErr := strconv.ParseUint(from, 10, 8)
		last, lastErr := strconv.ParseUint(to, 10, 8)
		if inFile && firstErr == nil && lastErr == nil && last-first < prog.MaxDwords && int(last) < file.size {
			return prog.Reg{First: uint16(file.first + int(first)), Count: uint8(last - first + 1)}, true
		}
	}
	return prog.Reg{}, false
}

// register takes an operand that must be a register.
func (s *statement) register() prog.Reg {
	reg, ok := parseRegister(s.take())
	require(ok)
	return reg
}

// asOperand makes the null register a zero.
func asOperand(reg prog.Reg) prog.Operand {
	if reg.Count == 0 {
		return prog.Immediate(0)
	}
	return prog.Register(reg)
}

// scalar takes a register or an integer, where the text shows all 32 bits.
func (d *decoder) scalar() prog.Operand {
	text := d.take()
	if reg, ok := parseRegister(text); ok {
		d.AddRead(reg, both)
		return asOperand(reg)
	}
	if strings.Contains(text, ".") {
		return prog.Immediate(int64(inlineFloatNamed(text, 32)))
	}
	return prog.Immediate(integer(strings.TrimSuffix(strings.TrimPrefix(text, "lit("), ")")))
}

func inlineFloatNamed(text string, width int) uint64 {
	for i, name := range [...]string{"0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0", "0.159"} {
		if strings.HasPrefix(text, name) {
			return prog.InlineFloats(width)[i]
		}
	}
	panic(notModelled{})
}

// unwrap takes the modifiers off a source: -|v1|, neg(1.0), sext(v1).
func unwrap(text string) (bare string, mods prog.Mods) {
	for {
		inner, isCall := strings.CutSuffix(text, ")")
		switch name, argument, _ := strings.Cut(inner, "("); {
		case len(text) > 1 && text[0] == '-' && (text[1] < '0' || text[1] > '9'):
			text, mods = text[1:], mods|prog.Neg
		case strings.HasPrefix(text, "|"):
			text, mods = strings.Trim(text, "|"), mods|prog.Abs
		case isCall:
			text, mods = argument, mods|map[string]prog.Mods{"neg": prog.Neg, "abs": prog.Abs, "sext": prog.Sext}[name]
		default:
			return text, mods
		}
	}
}

// The numbers in a source field that stand for constants.
const (
	fieldZero       = 128
	fieldSixtyFour  = 192
	fieldMinus16    = 208
	fieldFirstFloat = 240
	fieldLastFloat  = 248
	fieldLiteral    = 255
)

// constant returns the bits that a source field supplies to an operand.
func (d *decoder) constant(field uint32, slot prog.Slot, mods prog.Mods) uint64 {
	wide := slot.Dwords(d.target) == 2
	if slot.Packed && wide && field != fieldZero && mods&(prog.OpSel|prog.OpSelHi) != 0 {
		d.Doubt = "the high dword of a constant in a packed operand"
	}
	switch {
	case field >= fieldZero && field <= fieldSixtyFour:
		return uint64(field - fieldZero)
	case field > fieldSixtyFour && field <= fieldMinus16:
		return fieldSixtyFour - uint64(field)
	case field >= fieldFirstFloat && field <= fieldLastFloat:
		width := int(slot.Bits)
		if slot.Number == prog.LaneMask {
			width = int(d.target.Wave)
		}
		if width == 16 && !slot.IsFloat() {
			if width = 32; !slot.Packed {
				d.Doubt = "an inline float in a 16-bit integer operand"
			}
		}
		return prog.InlineFloats(width)[field-fieldFirstFloat]
	}
	require(field == fieldLiteral)
	switch literal := d.lastWord(); {
	case wide && slot.IsFloat() && !slot.Packed:
		return uint64(literal) << 32
	case wide && slot.Number == prog.Signed:
		return uint64(int32(literal))
	default:
		return uint64(literal)
	}
}
