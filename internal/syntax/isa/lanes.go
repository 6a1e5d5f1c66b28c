package isa

import (
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/code"
)

// dpp reads the word that DPP adds to an instruction.
func (d *decoder) dpp() *code.Routing {
	word := d.lastWord()
	if d.has("dpp8") {
		return &code.Routing{Kind: code.DPP8, Control: uint64(word >> 8), RowMask: 0xf, BankMask: 0xf, ZeroIfNone: true, FetchInactive: d.has("fi")}
	}
	return &code.Routing{
		Kind: code.DPP, Control: uint64(word >> 8 & 0x1ff), RowMask: uint8(word >> 28), BankMask: uint8(word >> 24 & 0xf),
		ZeroIfNone: word>>19&1 != 0, FetchInactive: d.has("fi"),
	}
}

var opBPermute = prog.MustOp("DS_BPERMUTE_B32")

// route reads an instruction that works across lanes, and reports false for any other.
func (d *decoder) route() bool {
	name := strings.TrimSuffix(strings.TrimSuffix(d.mnemonic, "_e32"), "_e64")
	routing := code.Routing{RowMask: 0xf, BankMask: 0xf}
	switch d.Kind = code.Route; {
	case name == "ds_bpermute_b32":
		d.Kind, d.ViaLDS = code.Compute, true
	case name == "ds_permute_b32":
		routing.Kind, routing.Control, d.ViaLDS = code.Push, uint64(d.number("offset")), true
	case name == "ds_swizzle_b32":
		routing.Kind, routing.Control, routing.ZeroIfNone, d.ViaLDS = code.Swizzle, uint64(uint16(d.word(0))), true, true
	case name == "v_permlane64_b32":
		routing.Kind, routing.FetchInactive = code.PermLane64, true
	case name == "v_permlane16_b32", name == "v_permlanex16_b32":
		if routing.Kind = code.PermLane16; name[len("v_permlane")] == 'x' {
			routing.Kind = code.PermLaneX16
		}
		routing.FetchInactive, routing.ZeroIfNone = d.word(0)>>11&1 != 0, d.word(0)>>12&1 != 0
	case strings.HasPrefix(name, "v_mfma_") && !strings.Contains(name, "scale"), strings.HasPrefix(name, "v_wmma_"):
		d.Kind = code.Matrix
	default:
		return false
	}
	d.Routing, d.Vector, d.Dst = routing, true, d.register()
	require(d.Dst.IsVector())
	for len(d.operands) > 0 {
		d.Src = append(d.Src, d.scalar())
	}
	if !d.ViaLDS {
		d.AddWrite(d.Dst, both)
	}
	switch sources := len(d.Src); {
	case d.Kind == code.Compute:
		require(sources == 2)
		args := []prog.Operand{d.Src[0], d.Src[1], prog.Immediate(d.number("offset"))}
		d.ALU = []code.ALU{{Inst: prog.Inst{Op: opBPermute, Defs: [2]prog.Operand{prog.Register(d.Dst)}, Args: args}}}
	case d.Kind == code.Matrix, routing.Kind == code.PermLane16, routing.Kind == code.PermLaneX16:
		require(sources == 3)
	case routing.Kind == code.Push:
		require(sources == 2)
	default:
		require(sources == 1)
	}
	return true
}
