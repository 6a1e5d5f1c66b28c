package isa

import (
	"regexp"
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

// control reads an instruction that steers the wave, and reports false for any other.
func (d *decoder) control() bool {
	immediate := int(uint16(d.word(0)))
	condition, branches := conditions[d.mnemonic]
	switch name := d.mnemonic; {
	case slices.Contains(withoutEffect, name), d.Text == "s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)":
		d.Kind = code.Nothing
	case simpleKinds[name] != 0:
		d.Kind = simpleKinds[name]
	case branches:
		d.Kind, d.Condition, d.Target = code.Branch, condition, d.Address+4+4*uint64(int16(immediate))
		if condition == code.IfVCCZ || condition == code.IfVCCNZ {
			d.reads(d.target.VCC(), both)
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
	d.writes(d.Dst, both)
}

func (d *decoder) hardwareRegister(immediate int) bool {
	d.Kind, d.Field = code.SetReg, code.Field{Register: immediate & 0x3f, Low: immediate >> 6 & 0x1f, Width: immediate>>11 + 1}
	switch d.mnemonic {
	case "s_getreg_b32":
		d.Kind = code.GetReg
		d.destination(1)
	case "s_setreg_b32":
		d.take()
		d.Src = []prog.Operand{d.scalar()}
	case "s_setreg_imm32_b32":
		d.Src = []prog.Operand{prog.Immediate(int64(d.lastWord()))}
	case "s_round_mode":
		d.Field, d.Src = code.Field{Register: code.RegMode, Width: 4}, []prog.Operand{prog.Immediate(int64(immediate))}
	case "s_denorm_mode":
		d.Field, d.Src = code.Field{Register: code.RegMode, Low: 4, Width: 4}, []prog.Operand{prog.Immediate(int64(immediate))}
	default:
		return false
	}
	require(slices.Contains([]int{code.RegMode, code.RegMemBases, code.RegFlatScratchLo, code.RegFlatScratchHi}, d.Field.Register))
	return true
}

var countersNamed = map[string][]code.Counter{
	"vmcnt": {code.Loads}, "vscnt": {code.Stores}, "lgkmcnt": {code.LDSAccesses, code.ScalarLoads},
	"loadcnt": {code.Loads}, "storecnt": {code.Stores}, "dscnt": {code.LDSAccesses}, "kmcnt": {code.ScalarLoads},
	"idle": {code.Loads, code.Stores, code.LDSAccesses, code.ScalarLoads},
}

var namedCount = regexp.MustCompile(`(\w+)\((\d+)\)`)

func (d *decoder) wait(immediate int) {
	d.Kind, d.Limits = code.Wait, [...]int{code.NoLimit, code.NoLimit, code.NoLimit, code.NoLimit}
	limit := func(name string, n int) {
		for _, counter := range countersNamed[name] {
			d.Limits[counter] = n
		}
	}
	switch names := strings.Split(d.mnemonic, "_")[2:]; len(names) {
	case 0:
		for _, match := range namedCount.FindAllStringSubmatch(d.Text, -1) {
			limit(match[1], int(integer(match[2])))
		}
	case 1:
		require(countersNamed[names[0]] != nil && (len(d.operands) < 2 || d.operands[0] == "null"))
		limit(names[0], immediate)
	default:
		limit(names[0], immediate>>8)
		limit(names[1], immediate&0xff)
	}
}
