// Package vector reads a result that was measured on a GPU, and makes a program of it.
package vector

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/difftest/difftest/internal/prog"
)

// ErrNotModelled marks a row that is well formed, but outside the model.
var ErrNotModelled = errors.New("not modelled")

// Row is one instruction, its inputs, and what the hardware gave.
type Row struct {
	Func   *prog.Func
	Inputs map[prog.Reg]uint64

	Result, Asserted uint64   // Asserted holds the bits of Result that count
	Flag             prog.Reg // SCC, or the lane mask that the instruction writes
	FlagValue        uint64
	AssertsFlag      bool
}

// Parse reads one line of the table.
func Parse(line string) (*Row, error) {
	columns := strings.Fields(line)
	if len(columns) < 8 {
		return nil, fmt.Errorf("%d columns where at least 8 are needed", len(columns))
	}
	opcode, gfx, mode, mods, inputs, flagIn, result, flagOut := columns[0], columns[1], columns[2], columns[3], columns[4], columns[5], columns[6], columns[7]
	row := &Row{Func: &prog.Func{Name: opcode}, Inputs: map[prog.Reg]uint64{}}
	if err := row.setMachine(gfx, mode); err != nil {
		return nil, err
	}
	op, ok := prog.OpOfMnemonic(opcode)
	if !ok {
		return nil, fmt.Errorf("%s is %w", opcode, ErrNotModelled)
	}
	row.Func.Insts = []prog.Inst{{Op: op, Enc: op.Info().Encs & prog.E64}}
	if err := row.setOperands(strings.Split(inputs, ","), flagIn); err != nil {
		return nil, err
	}
	if err := row.setModifiers(mods); err != nil {
		return nil, err
	}
	return row, row.setExpected(result, flagOut)
}

func (r *Row) setMachine(gfx, register string) error {
	bits, err := strconv.ParseUint(register, 16, 32)
	if err != nil {
		return fmt.Errorf("bad mode %q", register)
	}
	if gfx == "gfx11" { // the source names only the generation
		gfx = "gfx1100"
	}
	cpu, ok := prog.AllCPUs.Named(gfx)
	if !ok {
		return fmt.Errorf("%s is %w", gfx, ErrNotModelled)
	}
	r.Func.Setting = prog.Setting{Lang: prog.MIR, Release: prog.NewestRelease, Target: prog.DefaultTarget(cpu), Mode: prog.ModeOf(uint32(bits), cpu)}
	return nil
}

// register gives operand number n registers of its own.
func (r *Row) register(n int, slot prog.Slot) prog.Reg {
	reg := prog.VGPR(2*n, slot.Dwords(r.Func.Target))
	if r.Func.Insts[0].Info().Unit == prog.SALU || slot.Number == prog.LaneMask || slot.Role == prog.ScalarOnly {
		reg = prog.SGPR(2*n, int(reg.Count))
	}
	r.Func.LiveIns = append(r.Func.LiveIns, reg)
	return reg
}

func (r *Row) setOperands(inputs []string, flagIn string) error {
	in := &r.Func.Insts[0]
	info, carry := in.Info(), uint64(strings.Count(flagIn, "1"))
	r.Flag = prog.SCC()
	r.Func.LiveIns, r.Inputs[prog.SCC()] = []prog.Reg{prog.SCC()}, carry
	for i, slot := range info.Results {
		if in.Defs[i] = prog.Register(r.register(i, slot)); slot.Number == prog.LaneMask {
			r.Flag = in.Defs[i].Reg
		}
	}
	if last := len(inputs) - 1; strings.HasPrefix(inputs[last], "old:") && len(info.Results) > 0 {
		old, err := strconv.ParseUint(inputs[last][len("old:"):], 16, 64)
		if err != nil {
			return fmt.Errorf("bad input %q", inputs[last])
		}
		r.Inputs[in.Defs[0].Reg], inputs = old, inputs[:last]
	}
	for i, slot := range info.Sources {
		o := prog.Register(r.register(len(in.Defs)+i, slot))
		switch {
		case slot.Role == prog.Tied:
			o = in.Defs[0]
		case slot.Number == prog.LaneMask:
			r.Inputs[o.Reg] = carry
		case len(inputs) == 0:
			return fmt.Errorf("too few inputs for %s", info.Name)
		default:
			if err := r.setSource(&o, slot, inputs[0]); err != nil {
				return fmt.Errorf("bad input %q", inputs[0])
			}
			inputs = inputs[1:]
		}
		if slot.Packed {
			o.Mods = prog.OpSelHi
		}
		in.Args = append(in.Args, o)
	}
	if len(inputs) > 0 {
		return fmt.Errorf("too many inputs for %s", info.Name)
	}
	return nil
}

func (r *Row) setSource(o *prog.Operand, slot prog.Slot, text string) error {
	if constant, ok := strings.CutPrefix(text, "inl:"); ok {
		floats := []string{"0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0", "0.15915494"}
		width := int(slot.Bits)
		if !slot.IsFloat() {
			width = max(width, 32)
		}
		if i := slices.Index(floats, constant); i >= 0 {
			*o = prog.Immediate(int64(prog.InlineFloats(width)[i]))
			return nil
		}
		k, err := strconv.ParseInt(constant, 10, 8)
		*o = prog.Immediate(k)
		return err
	}
	digits, isLiteral := strings.CutPrefix(text, "lit:")
	bits, err := strconv.ParseUint(digits, 16, 64)
	switch {
	case isLiteral && slot.IsFloat() && slot.Bits == 64:
		*o = prog.Immediate(int64(bits << 32))
	case isLiteral || slot.Role == prog.Constant:
		*o = prog.Immediate(int64(bits))
	default:
		r.Inputs[o.Reg] = bits
	}
	return err
}

func (r *Row) setModifiers(text string) error {
	in := &r.Func.Insts[0]
	lists := map[string]prog.Mods{"op_sel": prog.OpSel, "op_sel_hi": prog.OpSelHi, "neg_lo": prog.Neg, "neg_hi": prog.NegHi}
	omods := map[string]prog.Omod{"mul:2": prog.Mul2, "mul:4": prog.Mul4, "div:2": prog.Div2}
	for text != "" && text != "-" {
		mod, rest, _ := strings.Cut(text, ",")
		if name, list, ok := strings.Cut(text, ":["); ok && lists[name] != 0 {
			list, rest, _ = strings.Cut(list, "]")
			r.setBySource(lists[name], strings.Split(list, ","))
			text = strings.TrimPrefix(rest, ",")
			continue
		}
		sign := map[string]prog.Mods{"neg": prog.Neg, "abs": prog.Abs}[strings.TrimRight(mod, "012")]
		switch source, err := strconv.Atoi(strings.TrimLeft(mod, "negabs")); {
		case mod == "clamp":
			in.Flags |= prog.Clamp
		case omods[mod] != prog.NoOmod:
			in.Omod = omods[mod]
		case sign != 0 && err == nil && source < len(in.Args):
			in.Args[source].Mods |= sign
		default:
			return fmt.Errorf("the modifier %q is %w", mod, ErrNotModelled)
		}
		text = rest
	}
	return nil
}

// setBySource applies a list such as op_sel:[0,1,0], whose entry after the last source is for the destination.
func (r *Row) setBySource(mod prog.Mods, list []string) {
	in := &r.Func.Insts[0]
	for i, bit := range list {
		switch {
		case i < len(in.Args) && bit == "1":
			in.Args[i].Mods |= mod
		case i < len(in.Args):
			in.Args[i].Mods &^= mod
		case bit == "1" && mod == prog.OpSel:
			in.DstSel = prog.Word1
		}
	}
}

func (r *Row) setExpected(result, flag string) error {
	r.AssertsFlag, r.FlagValue = flag != "-", uint64(strings.Count(flag, "1"))
	if result == "-" {
		if !r.AssertsFlag {
			return errors.New("the row asserts nothing")
		}
		return nil
	}
	for _, digit := range result {
		if r.Asserted <<= 4; digit != '?' {
			r.Asserted |= 0xf
		}
	}
	var err error
	if r.Result, err = strconv.ParseUint(strings.ReplaceAll(result, "?", "0"), 16, 64); err != nil {
		return fmt.Errorf("bad result %q", result)
	}
	return nil
}
