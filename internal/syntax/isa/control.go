package isa

import (
	"slices"
	"strings"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/code"
)

// withoutEffect are the instructions for timing, hazards and caches, none of which is modelled.
var withoutEffect = strings.Fields(`s_nop v_nop v_nop_e32 s_delay_alu s_clause s_inst_prefetch s_set_inst_prefetch_distance s_setprio s_sleep
	s_wait_alu s_waitcnt_depctr s_waitcnt_expcnt s_wait_expcnt s_wait_samplecnt s_wait_bvhcnt s_singleuse_vdst s_icache_inv s_dcache_wb
	s_prefetch_data s_prefetch_inst s_incperflevel s_decperflevel s_wakeup s_version
	buffer_gl0_inv buffer_gl1_inv buffer_wbinvl1 buffer_wbinvl1_vol buffer_wbl2 buffer_invl2 buffer_inv`)

var simpleKinds = map[string]code.Kind{
	"s_endpgm": code.End, "s_trap": code.Trap, "s_code_end": code.Trap, "s_barrier": code.Barrier, "s_set_gpr_idx_off": code.IndexOff,
	"s_dcache_inv": code.RefreshScalarCache, "s_dcache_inv_vol": code.RefreshScalarCache,
}

var conditions = map[string]code.Condition{
	"s_branch": code.Always, "s_cbranch_scc0": code.IfSCC0, "s_cbranch_scc1": code.IfSCC1, "s_cbranch_vccz": code.IfVCCZ,
	"s_cbranch_vccnz": code.IfVCCNZ, "s_cbranch_execz": code.IfExecZ, "s_cbranch_execnz": code.IfExecNZ,
}

// PlainKind returns the kind of an instruction whose operands do not matter, or Unknown.
func PlainKind(mnemonic string) code.Kind {
	if slices.Contains(withoutEffect, mnemonic) {
		return code.Nothing
	}
	return simpleKinds[mnemonic]
}

// BranchCondition returns what a branch asks.
func BranchCondition(mnemonic string) (condition code.Condition, branches bool) {
	condition, branches = conditions[mnemonic]
	return condition, branches
}

// control reads an instruction that steers the wave, and reports false for any other.
func (d *decoder) control() bool {
	immediate := int(uint16(d.word(0)))
	condition, branches := conditions[d.mnemonic]
	switch name := d.mnemonic; {
	case d.Text == "s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)":
		d.Kind = code.Nothing
	case PlainKind(name) != code.Unknown:
		d.Kind = PlainKind(name)
	case branches:
		d.Kind, d.Condition, d.Target = code.Branch, condition, d.Address+4+4*uint64(int16(immediate))
		if condition == code.IfVCCZ || condition == code.IfVCCNZ {
			d.AddRead(d.target.VCC(), both)
		}
	case strings.HasPrefix(name, "s_wait"):
		d.wait(immediate)
	case name == "s_barrier_signal", name == "s_barrier_wait":
		require(d.Text == "s_barrier_signal -1" || name == "s_barrier_wait" && immediate == 0xffff)
		d.Kind = map[string]code.Kind{"s_barrier_signal": code.BarrierSignal, "s_barrier_wait": code.BarrierWait}[name]
	case name == "s_getpc_b64":
		d.Kind = code.GetPC
		d.destination(2)
	case name == "s_swappc_b64":
		d.destination(2)
		fallthrough
	case name == "s_setpc_b64":
		d.Kind, d.Src = code.Jump, []prog.Operand{d.scalar()}
		require(d.Src[0].Reg.Count == 2)
	case name == "s_set_gpr_idx_on":
		d.Kind, d.Src = code.IndexOn, []prog.Operand{d.scalar(), prog.Immediate(int64(immediate >> 8 & 0xf))}
	default:
		return d.hardwareRegister(immediate)
	}
	return true
}

func (d *decoder) destination(dwords uint8) {
	d.Dst = d.register()
	require(d.Dst.Count == dwords && !d.Dst.IsVector())
	d.AddWrite(d.Dst, both)
}

// FieldOf returns the bits of a hardware register that an instruction with this immediate names, if they are modelled.
func FieldOf(mnemonic string, immediate int) (field code.Field, modelled bool) {
	switch field = (code.Field{Register: immediate & 0x3f, Low: immediate >> 6 & 0x1f, Width: immediate>>11&0x1f + 1}); mnemonic {
	case "s_round_mode":
		field = code.Field{Register: code.RegMode, Width: 4}
	case "s_denorm_mode":
		field = code.Field{Register: code.RegMode, Low: 4, Width: 4}
	}
	return field, slices.Contains([]int{code.RegMode, code.RegMemBases, code.RegFlatScratchLo, code.RegFlatScratchHi}, field.Register)
}

func (d *decoder) hardwareRegister(immediate int) bool {
	switch d.Kind = code.SetReg; d.mnemonic {
	case "s_getreg_b32":
		d.Kind = code.GetReg
		d.destination(1)
	case "s_setreg_b32":
		d.take()
		d.Src = []prog.Operand{d.scalar()}
	case "s_setreg_imm32_b32":
		d.Src = []prog.Operand{prog.Immediate(int64(d.lastWord()))}
	case "s_round_mode", "s_denorm_mode":
		d.Src = []prog.Operand{prog.Immediate(int64(immediate))}
	default:
		return false
	}
	var modelled bool
	d.Field, modelled = FieldOf(d.mnemonic, immediate)
	require(modelled)
	return true
}

var countersNamed = map[string][]code.Counter{
	"vmcnt": {code.Loads}, "vscnt": {code.Stores}, "lgkmcnt": {code.LDSAccesses, code.ScalarLoads},
	"loadcnt": {code.Loads}, "storecnt": {code.Stores}, "dscnt": {code.LDSAccesses}, "kmcnt": {code.ScalarLoads},
	"idle": {code.Loads, code.Stores, code.LDSAccesses, code.ScalarLoads},
}

// WaitLimits returns what a wait with this immediate asks for, if it is modelled.
func WaitLimits(mnemonic string, immediate int, target prog.Target) (limits [code.Counters]int, modelled bool) {
	limits = [...]int{code.NoLimit, code.NoLimit, code.NoLimit, code.NoLimit}
	limit := func(name string, n int) {
		for _, counter := range countersNamed[name] {
			limits[counter] = n
		}
	}
	names := strings.Split(mnemonic, "_")[2:]
	switch len(names) {
	case 0:
		vector, other, otherMost := immediate&0xf|immediate>>10&0x30, immediate>>8&0xf, 0xf
		if target.Has(prog.True16) {
			vector, other, otherMost = immediate>>10&0x3f, immediate>>4&0x3f, 0x3f
		} else if target.Has(prog.Wave32) {
			other, otherMost = immediate>>8&0x3f, 0x3f
		}
		if vector != 0x3f {
			limit("vmcnt", vector)
		}
		if other != otherMost {
			limit("lgkmcnt", other)
		}
	case 1:
		limit(names[0], immediate&0xffff)
	default:
		limit(names[0], immediate>>8&0xff)
		limit(names[1], immediate&0xff)
	}
	return limits, len(names) == 0 || countersNamed[names[0]] != nil
}

func (d *decoder) wait(immediate int) {
	var modelled bool
	d.Kind = code.Wait
	d.Limits, modelled = WaitLimits(d.mnemonic, immediate, d.target)
	require(modelled && (len(d.operands) < 2 || d.operands[0] == "null"))
}
