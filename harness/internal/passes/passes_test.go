package passes

import (
	"math/rand/v2"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/syntax"
	"github.com/difftest/difftest/internal/syntax/machine"
	"github.com/difftest/difftest/oracle"
)

// A body has " | " for its line ends, and "@e" for the implicit use of EXEC.
func document(body string) *machine.File {
	header := "name: f\ntracksRegLiveness: true\nstack:\n  - { id: 0, size: 8, alignment: 4 }\n  - { id: 1, type: spill-slot, size: 4, alignment: 4 }\nbody: |\n"
	start := "bb.0: | liveins: $vgpr0, $vgpr1, $vgpr2_vgpr3, $sgpr8, $sgpr10_sgpr11 | "
	return machine.Read([]byte(header + "  " + strings.NewReplacer(" | ", "\n  ", "@e", ", implicit $exec").Replace(start+body) + "\n"))
}

const (
	diamond = "%c:sreg_64 = V_CMP_LT_U32_e64 $vgpr0, $vgpr1@e | %a:vgpr_32 = COPY $vgpr0 | %s:sreg_64 = SI_IF %c, %bb.2@e | S_BRANCH %bb.1 | " +
		"bb.1: | %b:vgpr_32 = COPY $vgpr1 | bb.2: | %r:vgpr_32 = PHI %a, %bb.0, %b, %bb.1 | SI_END_CF %s@e | S_ENDPGM 0, implicit %r"
	countUp = "%z:sreg_64 = S_MOV_B64 0 | %n:vgpr_32 = V_AND_B32_e32 7, $vgpr0@e | %o:vgpr_32 = V_MOV_B32_e32 0@e | bb.1: | " +
		"%m:sreg_64 = PHI %z, %bb.0, %d, %bb.1 | %i:vgpr_32 = PHI %o, %bb.0, %j, %bb.1 | %j:vgpr_32 = V_ADD_U32_e32 1, %i@e | " +
		"%c:sreg_64 = V_CMP_GE_U32_e64 %i, %n@e | %d:sreg_64 = SI_IF_BREAK %c, %m | SI_LOOP %d, %bb.1@e | bb.2: | SI_END_CF %d@e | S_ENDPGM 0, implicit %i"
	twoLoads = "%a:vgpr_32 = DS_READ_B32_gfx9 $vgpr0, 0, 0@e | %b:vgpr_32 = DS_READ_B32_gfx9 $vgpr0, 8, 0@e | S_ENDPGM 0, implicit %a, implicit %b"
	exchange = "%l:vgpr_32 = V_MBCNT_LO_U32_B32_e64 -1, 0@e | %a:vgpr_32 = V_LSHLREV_B32_e32 2, %l@e | %o:vgpr_32 = V_XOR_B32_e32 4, %a@e | " +
		"DS_WRITE_B32_gfx9 %a, %l, 0, 0@e | WAVE_BARRIER | "
	end = " | S_ENDPGM 0, implicit %r"
)

// Each row is a function, a right rewrite of it, and the change to that which makes it wrong.
var rewrites = []struct{ name, cpu, before, after, old, spoilt string }{
	{"a PHI takes each lane's own side", "gfx900", diamond, "%r:vgpr_32 = V_MAX_U32_e32 $vgpr0, $vgpr1@e" + end, "MAX", "MIN"},
	{"a lane keeps what it had when it left the loop", "gfx942", countUp, "%r:vgpr_32 = V_AND_B32_e32 7, $vgpr0@e" + end, "7", "15"},
	{
		"merged loads", "gfx90a", twoLoads,
		"%w:vreg_64 = DS_READ2_B32_gfx9 $vgpr0, 0, 2, 0@e | S_ENDPGM 0, implicit %w.sub0, implicit %w.sub1", "0, 2", "0, 1",
	},
	{
		"a store's base and offset", "gfx1201",
		"%p:vreg_64 = V_ADD_U64_PSEUDO $vgpr2_vgpr3, 16@e | GLOBAL_STORE_DWORD %p, $vgpr0, 0, 0@e | S_ENDPGM 0",
		"GLOBAL_STORE_DWORD $vgpr2_vgpr3, $vgpr0, 16, 0@e | S_ENDPGM 0", "16", "12",
	},
	{
		"DPP acts on the first source", "gfx1030",
		"%u:vgpr_32 = IMPLICIT_DEF | %m:vgpr_32 = V_MOV_B32_dpp %u, $vgpr0, 177, 15, 15, 1@e | %r:vgpr_32 = V_XOR_B32_e32 $vgpr1, %m@e" + end,
		"%u:vgpr_32 = IMPLICIT_DEF | %r:vgpr_32 = V_XOR_B32_dpp %u, $vgpr0, $vgpr1, 177, 15, 15, 1@e" + end, "$vgpr0, $vgpr1, 177", "$vgpr1, $vgpr0, 177",
	},
	{
		"halves", "gfx1150",
		"%x:vgpr_32 = COPY $vgpr0 | %h:vgpr_16 = COPY %x.hi16 | %l:vgpr_16 = V_NOT_B16_t16_e64 0, %h, 0@e | %r:vgpr_32 = REG_SEQUENCE %l, %subreg.lo16, %h, %subreg.hi16" + end,
		"$vgpr0_lo16 = V_NOT_B16_t16_e32 $vgpr0_hi16@e | S_ENDPGM 0, implicit $vgpr0", "e32 $vgpr0_hi16", "e32 $vgpr0_lo16",
	},
	{
		"AGPRs", "gfx908", "$agpr0 = COPY $vgpr0 | S_ENDPGM 0, implicit $agpr0",
		"$agpr0 = V_ACCVGPR_WRITE_B32_e64 $vgpr0@e | S_ENDPGM 0, implicit $agpr0", "e64 $vgpr0", "e64 $vgpr1",
	},
	{
		"packed f32", "gfx950",
		"%a:vgpr_32 = V_ADD_F32_e32 $vgpr0, $vgpr2@e | %b:vgpr_32 = V_ADD_F32_e32 $vgpr1, $vgpr3@e | %r:vreg_64 = REG_SEQUENCE %a, %subreg.sub0, %b, %subreg.sub1" + end,
		"%r:vreg_64 = V_PK_ADD_F32 8, $vgpr0_vgpr1, 8, $vgpr2_vgpr3, 0, 0, 0, 0, 0@e" + end, "F32 8", "F32 0",
	},
	{
		"a spill", "gfx1100", "S_ENDPGM 0, implicit $vgpr0",
		"SI_SPILL_V32_SAVE $vgpr0, %stack.1, $sgpr32, 0@e | $vgpr0 = COPY $vgpr1 | $vgpr0 = SI_SPILL_V32_RESTORE %stack.1, $sgpr32, 0@e | S_ENDPGM 0, implicit $vgpr0",
		"SAVE $vgpr0", "SAVE $vgpr1",
	},
	{
		"a frame index", "gfx1100", "%p:sreg_32 = S_MOV_B32 %stack.0 | SCRATCH_STORE_DWORD_SADDR $vgpr0, %p, 4, 0@e | S_ENDPGM 0",
		"SCRATCH_STORE_DWORD_SADDR $vgpr0, %stack.0, 4, 0@e | S_ENDPGM 0", "0, 4", "0, 0",
	},
	{
		"the arguments of an unknown callee", "gfx1010",
		"%x:vgpr_32 = COPY $vgpr1 | $vgpr0 = COPY %x | $sgpr30_sgpr31 = SI_CALL $sgpr10_sgpr11, 0, csr_amdgpu, implicit $vgpr0, implicit-def $vgpr0 | S_ENDPGM 0, implicit $vgpr0",
		"$vgpr0 = COPY $vgpr1 | $sgpr30_sgpr31 = SI_CALL $sgpr10_sgpr11, 0, csr_amdgpu, implicit $vgpr0, implicit-def $vgpr0 | S_ENDPGM 0, implicit $vgpr0",
		"COPY $vgpr1", "COPY $vgpr2",
	},
	{
		"undefined bits may become anything, and no others", "gfx900",
		"%u:vgpr_32 = IMPLICIT_DEF | %r:vgpr_32 = V_AND_B32_e32 255, %u@e" + end, "%r:vgpr_32 = V_MOV_B32_e32 17@e" + end, "17", "273",
	},
	{
		"a value that is wrongly called undef", "gfx900", "%x:vgpr_32 = COPY $vgpr0 | %r:vgpr_32 = V_NOT_B32_e32 %x@e" + end,
		"%x:vgpr_32 = COPY $vgpr0 | %r:vgpr_32 = V_NOT_B32_e64 killed %x@e" + end, "killed", "undef",
	},
	{
		"a wait that was there stays", "gfx900",
		"$vgpr0 = GLOBAL_LOAD_DWORD $vgpr2_vgpr3, 0, 0@e | S_WAITCNT 0 | $vgpr0 = V_NOT_B32_e32 $vgpr0@e | S_ENDPGM 0, implicit $vgpr0",
		"BUNDLE { | $vgpr0 = GLOBAL_LOAD_DWORD $vgpr2_vgpr3, 0, 0@e | } | S_WAITCNT 3952 | $vgpr0 = V_NOT_B32_e32 $vgpr0@e | S_ENDPGM 0, implicit $vgpr0", "3952", "3953",
	},
	{
		"lanes talk through LDS across a wave barrier", "gfx942",
		exchange + "%r:vgpr_32 = DS_READ_B32_gfx9 %o, 0, 0@e" + end, exchange + "%w:vreg_64 = DS_READ2_B32_gfx9 %o, 0, 1, 0@e | S_ENDPGM 0, implicit %w.sub0",
		"%w.sub0", "%w.sub1",
	},
	{
		"what is not modelled spoils only its own result", "gfx900",
		"%o:vgpr_32 = V_SCREEN_PARTITION_4SE_B32_e32 $vgpr0@e | %r:vgpr_32 = COPY $vgpr1 | S_ENDPGM 0, implicit %o, implicit %r",
		"%o:vgpr_32 = V_SCREEN_PARTITION_4SE_B32_e32 $vgpr0@e | S_ENDPGM 0, implicit %o, implicit $vgpr1", "implicit $vgpr1", "implicit $vgpr2",
	},
}

func compare(t *testing.T, cpu, before, after string) (*Runner, Outcome) {
	t.Helper()
	r := &Runner{Release: prog.NewestRelease, Judge: new(oracle.ProgramJudge), MachineRun: syntax.MachineRun{Build: syntax.Build{CPU: cpu}}, Work: 1500}
	file := document(before)
	o, err := r.Compare(t.Context(), file, file.Funcs[0], document(after))
	if err != nil {
		t.Fatal(err)
	}
	return r, o
}

func TestRightRewritesAgreeAndSpoiltOnesFail(t *testing.T) {
	for _, c := range rewrites {
		t.Run(c.name, func(t *testing.T) {
			if _, o := compare(t, c.cpu, c.before, c.after); o.Verdict != result.Agrees {
				t.Errorf("the right rewrite is %v: %+v", o.Verdict, o.Evidence)
			}
			if _, o := compare(t, c.cpu, c.before, strings.Replace(c.after, c.old, c.spoilt, 1)); o.Verdict != result.Miscompile {
				t.Errorf("the spoilt rewrite is %v: %+v", o.Verdict, o.Evidence)
			}
		})
	}
}

func TestWhatCannotBeSettledIsNoFailure(t *testing.T) {
	for name, sides := range map[string][2]string{
		"an opcode that is not modelled goes": {"%r:vgpr_32 = V_SCREEN_PARTITION_4SE_B32_e32 $vgpr0@e" + end, "%r:vgpr_32 = COPY $vgpr0" + end},
		"nothing reads the value":             {"%r:vgpr_32 = COPY $vgpr0 | S_ENDPGM 0", "%r:vgpr_32 = COPY $vgpr1 | S_ENDPGM 0"},
		"the address is undefined":            {"GLOBAL_STORE_DWORD undef %p:vreg_64, $vgpr0, 0, 0@e | S_ENDPGM 0", "S_ENDPGM 0"},
		"it never ends":                       {"bb.1: | S_BRANCH %bb.1", "S_ENDPGM 0"},
		"generic MIR":                         {"%r:_(s32) = G_ADD $vgpr0, $vgpr1" + end, "S_ENDPGM 0"},
	} {
		if _, o := compare(t, "gfx900", sides[0], sides[1]); o.Verdict.Judged() {
			t.Errorf("%s: it is %v", name, o.Verdict)
		}
	}
}

func TestFindingShowsOnlyTheEditThatMatters(t *testing.T) {
	const before = "%a:vgpr_32 = V_NOT_B32_e64 $vgpr0@e | %b:vgpr_32 = V_AND_B32_e64 %a, $vgpr1@e | %r:vgpr_32 = V_XOR_B32_e64 %b, $vgpr2@e" + end
	r, o := compare(t, "gfx900", before, strings.NewReplacer("e64", "e32", "AND", "OR").Replace(before))
	f, err := r.Finding(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	if want := "- %b:vgpr_32 = V_AND_B32_e64 %a, $vgpr1, implicit $exec\n+ %b:vgpr_32 = V_OR_B32_e32 %a, $vgpr1, implicit $exec\n"; f.Change != want {
		t.Errorf("the change is\n%swant\n%s", f.Change, want)
	}
}

func TestARepeatedRulingGivesUpOnALoopWithoutAnEnd(t *testing.T) {
	r, spoilt := compare(t, "gfx900", countUp, strings.Replace(countUp, "implicit %i", "implicit %j", 1))
	endless := document(strings.Replace(countUp, "V_ADD_U32_e32 1", "V_ADD_U32_e32 0", 1))
	again, err := r.rule(t.Context(), spoilt.Before, spoilt.Func, endless, spoilt.Ruling)
	if err != nil || spoilt.Work == 0 || again.Work > 8*spoilt.Work {
		t.Errorf("%v; it took %d after %d", err, again.Work, spoilt.Work)
	}
}

// Nothing verifies MIR that was rewritten elsewhere. Whatever stands in it, there is a verdict and no panic.
func TestGarbledMIRHasAVerdict(t *testing.T) {
	words := strings.Fields(`$scc, $exec $sgpr_null, $noreg, $vgpr0_hi16, $m0 $agpr0_agpr1_agpr2, %stack.0, %bb.0, @g, -1, undef %x.sub1, %v:vreg_1 S_SETPC_B64 SI_ELSE PHI
		V_MOVRELS_B32_e32 SI_INDIRECT_DST_V4 V_SET_INACTIVE_B32 S_ADD_CO_PSEUDO DS_BPERMUTE_B32 V_MFMA_F32_4X4X1F32_e64 S_LOAD_DWORD_IMM BUFFER_LOAD_DWORD_OFFEN
		S_SETREG_B32 V_WRITELANE_B32 S_AND_SAVEEXEC_B64 V_CMPX_EQ_U32_e64 V_ADD_U32_sdwa INLINEASM EXP SI_TCRETURN`)
	for _, c := range rewrites {
		words = append(words, strings.Fields(c.before+" "+c.after)...)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for n := range 600 {
		c := rewrites[n%len(rewrites)]
		sides := [...][]string{strings.Fields(c.before), strings.Fields(c.after)}
		for range 1 + random.IntN(2) {
			side := sides[random.IntN(2)]
			side[random.IntN(len(side))] = words[random.IntN(len(words)>>random.IntN(5))]
		}
		before, after := strings.Join(sides[0], " "), strings.Join(sides[1], " ")
		t.Run("", func(t *testing.T) {
			defer func() {
				if trouble := recover(); trouble != nil {
					t.Errorf("%v\n%s\n%s\n%s", trouble, before, after, debug.Stack())
				}
			}()
			if _, o := compare(t, c.cpu, before, after); !o.Verdict.Judged() && o.Reason == "" {
				t.Errorf("%v without a reason:\n%s\n%s", o.Verdict, before, after)
			}
		})
	}
}
