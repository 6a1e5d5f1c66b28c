package isa

import (
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/code"
)

const both = code.Both

// format is how an ALU instruction is encoded.
type format uint8

const (
	scalarFormat format = iota
	shortFormat         // VOP1, VOP2 and VOPC
	sdwaFormat
	dualFormat
	longFormat // VOP3
	packedFormat
)

func (d *decoder) format() format {
	const sdwaField = 0xf9
	switch first := d.word(0); {
	case strings.HasPrefix(d.mnemonic, "v_dual_"):
		return dualFormat
	case first>>31 == 0 && first&0x1ff == sdwaField:
		return sdwaFormat
	case first>>31 == 0:
		return shortFormat
	case first>>30 == 2:
		return scalarFormat
	case first>>23 == 0x1a7 && !d.target.Has(prog.WideOperands), first>>24 == 0xcc:
		return packedFormat
	}
	return longFormat
}

// field returns the number in source field i. half says which operation of a dual instruction is meant.
func (d *decoder) field(i, half int) uint32 {
	switch d.format() {
	case scalarFormat:
		return d.word(0) >> (8 * i) & 0xff
	case sdwaFormat:
		return [...]uint32{d.word(1), d.word(0) >> 9}[min(i, 1)] & 0xff
	case longFormat, packedFormat:
		return d.word(1) >> (9 * i) & 0x1ff
	default:
		require(i == 0)
		return d.word(half) & 0x1ff
	}
}

// compute reads an ALU operation.
func (d *decoder) compute(half int) {
	name, isDPP := strings.CutSuffix(d.mnemonic, "_dpp")
	for _, suffix := range [...]string{"_e32", "_e64", "_sdwa"} {
		name = strings.TrimSuffix(name, suffix)
	}
	if bits, swaps := strings.CutPrefix(name, "v_swap_"); swaps {
		require(len(d.operands) == 2)
		x, y := d.operands[0], d.operands[1]
		d.operands = []string{x, y}
		d.operation("v_mov_"+bits, 0)
		d.operands = []string{y, x}
		d.operation("v_mov_"+bits, 0)
		return
	}
	alu := d.operation(name, half)
	if isDPP {
		alu.Lanes = d.dpp()
	}
	if _, kind, relative := strings.Cut(name, "_movrel"); relative {
		alu.Relative = map[string]code.Indexed{"s": code.IndexedSource, "d": code.IndexedResult, "sd": code.IndexedSource | code.IndexedResult}[kind[:strings.IndexByte(kind, '_')]]
		d.AddRead(prog.Reg{First: prog.UnitM0, Count: 1}, both)
	}
}

func (d *decoder) operation(name string, half int) *code.ALU {
	op, known := prog.OpOfMnemonic(name)
	require(known)
	info := op.Info()
	d.Kind, d.ALU = code.Compute, append(d.ALU, code.ALU{Inst: prog.Inst{Op: op}, ToExec: strings.HasPrefix(name, "v_cmpx_")})
	d.Vector = info.Unit != prog.SALU && !info.Is(prog.CrossLane) && !slices.ContainsFunc(info.Results, func(s prog.Slot) bool { return s.Role == prog.ScalarOnly })
	alu := &d.ALU[len(d.ALU)-1]
	d.outputModifiers(alu)
	for i, slot := range info.Results {
		if !alu.ToExec || !d.target.Has(prog.CmpxOnlyExec) {
			d.result(alu, i, slot)
		}
	}
	fields := 0
	for i, slot := range info.Sources {
		var o prog.Operand
		switch {
		case slot.Role == prog.Tied:
			if o = alu.Defs[0]; slot.Packed {
				o.Mods = prog.OpSelHi
			} else if alu.DstSel == prog.Word1 && slot.Bits == 16 {
				o.Mods = prog.OpSel
			}
		case slot.Role == prog.Constant:
			o = d.fixedConstant(slot)
		case slot.Number == prog.LaneMask && len(d.operands) == 0:
			o = prog.Register(d.target.VCC())
			d.AddRead(o.Reg, both)
		default:
			o = d.source(alu, i, fields, half)
			fields++
		}
		alu.Args = append(alu.Args, o)
	}
	require(len(d.operands) == 0)
	return alu
}

var (
	selections = map[string]prog.Sel{"BYTE_0": prog.Byte0, "BYTE_1": prog.Byte1, "BYTE_2": prog.Byte2, "BYTE_3": prog.Byte3, "WORD_0": prog.Word0, "WORD_1": prog.Word1}
	fillings   = map[string]prog.Unused{"UNUSED_SEXT": prog.SignExtend, "UNUSED_PRESERVE": prog.Preserve}
)

func (d *decoder) outputModifiers(alu *code.ALU) {
	if d.has("clamp") {
		alu.Flags |= prog.Clamp
	}
	if d.has("div") {
		alu.Omod = prog.Div2
	} else if d.has("mul") {
		alu.Omod = prog.Omod(d.number("mul") / 2)
	}
	if d.format() == sdwaFormat {
		alu.Enc, alu.DstSel, alu.DstUnused = prog.SDWA, selections[d.modifiers["dst_sel"]], fillings[d.modifiers["dst_unused"]]
	}
}

// opSel reports whether VOP3's op_sel names the high half of source i, or for 3 of the result. gfx9 heeds it only on some opcodes.
func (d *decoder) opSel(info *prog.Info, i int) bool {
	return d.format() == longFormat && len(info.Results) < 2 && d.word(0)>>(11+i)&1 != 0 && (d.target.Has(prog.KeepsHighHalf) || info.Is(prog.HasOpSel) || d.has("op_sel"))
}

// halfRegister reads a register of the given slot, and says which half it names, if it names one.
func (d *decoder) halfRegister(text string, slot prog.Slot) (reg prog.Reg, halves code.Halves, ok bool) {
	halves = both
	if name, low := strings.CutSuffix(text, ".l"); low {
		text, halves = name, code.Low
	} else if name, high := strings.CutSuffix(text, ".h"); high {
		text, halves = name, code.High
	}
	if reg, ok = parseRegister(text); !ok || reg.Count == 0 {
		return reg, halves, ok
	}
	// A disassembler that knows no halves prints the high ones as v128 and up.
	const firstHigh = prog.UnitVGPR + 128
	if halves == both && slot.Bits == 16 && !slot.Packed && d.target.Has(prog.True16) && d.format() == shortFormat && reg.First >= firstHigh {
		reg.First, halves = reg.First-128, code.High
	}
	dwords := uint8(slot.Dwords(d.target))
	require(reg.Count == dwords || !reg.IsVector() && reg.First+uint16(dwords) <= prog.UnitVGPR)
	reg.Count = dwords
	return reg, halves, true
}

func (d *decoder) result(alu *code.ALU, i int, slot prog.Slot) {
	info := alu.Info()
	reg, halves, ok := d.halfRegister(d.take(), slot)
	require(ok)
	switch {
	case slot.Bits == 16 && !slot.Packed && reg.IsVector() && alu.Enc != prog.SDWA:
		if halves == code.High || d.opSel(info, 3) {
			alu.DstSel, halves = prog.Word1, code.High
		} else if d.target.Has(prog.KeepsHighHalf) {
			halves = code.Low
		}
	case strings.Contains(info.Name, "MIXLO"):
		halves = code.Low
	case strings.Contains(info.Name, "MIXHI"):
		halves = code.High
	}
	if reg.Count > 0 {
		alu.Defs[i] = prog.Register(reg)
	}
	d.AddWrite(reg, halves)
}

func (d *decoder) fixedConstant(slot prog.Slot) prog.Operand {
	if slot.Bits == 8 {
		return prog.Immediate(d.number("bitop3"))
	}
	switch d.take(); {
	case slot.IsFloat():
		return prog.Immediate(int64(d.lastWord()))
	case slot.Number == prog.Signed:
		return prog.Immediate(int64(int16(d.word(0))))
	}
	return prog.Immediate(int64(uint16(d.word(0))))
}

// source reads source i of the row, which is source field number `field` of the encoding.
func (d *decoder) source(alu *code.ALU, i, field, half int) prog.Operand {
	info := alu.Info()
	slot := info.Sources[i]
	text, mods := unwrap(d.take())
	reg, halves, isRegister := d.halfRegister(text, slot)
	o := asOperand(reg)
	isHigh := halves == code.High || slot.Number != prog.LaneMask && d.opSel(info, field)
	switch o.Mods = mods; {
	case d.format() == packedFormat:
		if o.Mods = d.packedModifiers(field); slot.Bits == 16 && !slot.Packed { // a source of a mix
			if isHigh = o.Mods&prog.OpSel != 0; o.Mods&prog.OpSelHi == 0 {
				slot.Bits = 32
			}
		}
	case slot.Packed:
		if o.Mods |= prog.OpSelHi; !isRegister && d.field(field, half) != fieldLiteral && d.field(field, half) != fieldZero {
			d.Doubt = "the high half of an inline constant in a packed operand of VOP2"
		}
	case alu.Enc == prog.SDWA && field < 2:
		o.Sel = selections[d.modifiers[[...]string{"src0_sel", "src1_sel"}[field]]]
	case isHigh && slot.Bits == 16:
		o.Mods |= prog.OpSel
	case isHigh:
		o.Sel = prog.Word1
	}
	if slot.Bits == 16 && !slot.Packed && alu.Enc != prog.SDWA {
		if halves = code.Low; isHigh {
			halves = code.High
		}
	}
	d.AddRead(reg, halves)
	if !isRegister {
		if info.Meaning == prog.MeansLdexp && slot.Bits == 16 { // the exponent gets the f16 pattern
			slot.Number = prog.Floating
		}
		o.Imm = d.constant(d.field(field, half), slot, o.Mods)
	}
	return o
}

func (d *decoder) packedModifiers(i int) (mods prog.Mods) {
	first, second := d.word(0), d.word(1)
	opSelHi := second>>27&3 | first>>14&1<<2
	for mod, bits := range map[prog.Mods]uint32{prog.Neg: second >> 29, prog.NegHi: first >> 8, prog.OpSel: first >> 11, prog.OpSelHi: opSelHi} {
		if bits>>i&1 != 0 {
			mods |= mod
		}
	}
	return mods
}
