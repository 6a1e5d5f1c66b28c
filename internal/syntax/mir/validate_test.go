package mir_test

import (
	"strings"
	"testing"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/verify"
	"github.com/difftest/difftest/internal/syntax/source"
)

func TestValidateFollowsRegisters(t *testing.T) {
	const start = "name: f\ntracksRegLiveness: true\nbody: |\n bb.0:\n liveins: $sgpr0\n "
	for _, c := range []struct{ pass, code, reason string }{
		{"", "%0:sreg_32 = COPY $sgpr0; $sgpr1 = S_ADD_U32 killed %0, $m0; $sgpr2 = S_CSELECT_B32 $sgpr1, $exec_lo", ""},
		{"", "$sgpr1 = S_MOV_B32 undef $sgpr2", ""},
		{"", "$sgpr1 = S_MOV_B32 $sgpr2", "not defined"},
		{"", "$sgpr1 = S_MOV_B32 %0:sreg_32", "not defined"},
		{"", "$sgpr1 = S_MOV_B32 killed $sgpr0; $sgpr2 = S_MOV_B32 $sgpr0", "killed"},
		{"", "dead %0:sreg_32 = S_MOV_B32 0; $sgpr2 = S_MOV_B32 %0", "dead"},
		{"", "$sgpr1 = S_CSELECT_B32 0, 1", "SCC"},
		{"", "$sgpr1 = S_NOT_B32 0, implicit-def dead $scc; $sgpr1 = S_CSELECT_B32 0, 1", "SCC"},
		{"", "$vgpr0 = V_CNDMASK_B32_e32 0, undef $vgpr1", "not defined"},
		{"", "%0:sreg_32 = S_MOV_B32 0; %0 = S_MOV_B32 1", "SSA"},
		{prog.Shrink, "undef %0.sub0:sreg_64 = S_MOV_B32 0; %0.sub1 = S_MOV_B32 1", ""},
		{prog.Shrink, "%0.sub1:sreg_64 = S_MOV_B32 1", "undef"},
		{"", "$sgpr1_sgpr2 = S_MOV_B64 0", "misaligned"},
		{"", "$sgpr1 = COPY undef $vgpr0", "VGPR"},
		{"", "%0:sreg_64 = REG_SEQUENCE $sgpr0, %subreg.sub0, $sgpr0, %subreg.sub0", "overlap"},
		{"", "$vgpr0 = V_XNOR_B32_e64 0, 1", "lacks"},
	} {
		f := readOne(t, start+strings.ReplaceAll(c.code, ";", "\n"), source.Options{}).Func
		f.Pass = c.pass
		if err := verify.Func(f); (err == nil) != (c.reason == "") || err != nil && !strings.Contains(err.Error(), c.reason) {
			t.Errorf("%s: got %v, want %q", c.code, err, c.reason)
		}
	}
}

func TestUnencodable(t *testing.T) {
	for _, c := range []struct {
		cpu          prog.CPU
		code, reason string
	}{
		{prog.GFX1010, "$vgpr0 = V_FMAAK_F32 1000, $vgpr1, 1001", "literals"},
		{prog.GFX1010, "$vgpr0 = V_FMAAK_F32 -1000, $vgpr1, 4294966296", ""}, // the same dword
		{prog.GFX1010, "$vgpr0 = V_FMAAK_F32 1065353216, $vgpr1, 1001", ""},  // 1.0 is inline
		{prog.GFX1010, "$vgpr0 = V_FMAAK_F32 $sgpr0, $vgpr1, 1001", ""},
		{prog.GFX900, "$vgpr0 = V_MADAK_F32 $sgpr0, $vgpr1, 1", "constant bus"},
		{prog.GFX900, "$vgpr0 = V_AND_B32_e64 %0.sub0:sreg_64, %0.sub1", "constant bus"},
		{prog.GFX900, "$vgpr0 = V_AND_B32_e64 %0.sub1:sreg_64, %0.sub1", ""},
		{prog.GFX900, "$vgpr0 = V_AND_B32_e64 65, $vgpr1", "literal"},
		{prog.GFX900, "$vgpr0 = V_AND_B32_e64 %stack.0, $vgpr1", ""}, // it may become a register
		{prog.GFX900, "$vgpr0 = V_MUL_LO_U16_e64 15360, $vgpr1", ""}, // disputed
		{prog.GFX1030, "$vgpr0_vgpr1 = V_LSHLREV_B64_e64 $sgpr0, $sgpr2_sgpr3", "constant bus"},
		{prog.GFX1030, "$vgpr0 = V_ADD_CO_U32_e32 1, $vgpr1", "no such instruction"},
	} {
		f := readOne(t, c.code, source.Options{Target: prog.Target{CPU: c.cpu}}).Func
		got := verify.Unencodable(f, &f.Insts[len(f.Insts)-2])
		if (got == "") != (c.reason == "") || !strings.Contains(got, c.reason) {
			t.Errorf("%v: %s: got %q, want %q", c.cpu, c.code, got, c.reason)
		}
	}
}
