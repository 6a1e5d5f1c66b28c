package fold_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/verify"
	"github.com/difftest/difftest/internal/syntax"
	"github.com/difftest/difftest/internal/testenv"
)

func foldFile(t *testing.T, name, source string, options syntax.Options) string {
	t.Helper()
	file, err := syntax.Read(name, []byte(source), options)
	if err != nil {
		t.Fatal(err)
	}
	e := newEngine(t, "")
	for _, entry := range file.Entries {
		if entry.Func == nil {
			t.Fatalf("%s: %v", entry.Name, entry.Unsupported)
		}
		if verify.Func(entry.Func) == nil {
			e.Fold(entry.Func)
		} else if file.Lang == prog.MIR {
			t.Fatal(verify.Func(entry.Func))
		}
	}
	return string(file.Reprint())
}

func TestTheTestsOfLLVMsPatches(t *testing.T) {
	fileCheck := testenv.LLVMTool(t, "FileCheck")
	for _, name := range []string{"patches/exp.ll", "patches/ldexp.ll"} {
		path := testenv.Shared(t, name)
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		check := exec.CommandContext(t.Context(), fileCheck, path)
		check.Stdin = strings.NewReader(foldFile(t, name, string(source), syntax.Options{}))
		if out, err := check.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", name, err, bytes.SplitN(out, []byte("Input file"), 2)[0])
		}
	}
}

func TestLdexpByMode(t *testing.T) {
	const (
		denormal = "0x3800000000000000" // 2^-127
		kept     = "call float"
	)
	for _, c := range []struct{ mode, source, exponent, want string }{
		{"ieee,ieee", denormal, "8", "ret float 0x3880000000000000"},
		{"ieee,preserve-sign", denormal, "8", "ret float 0.000000e+00"},
		{"preserve-sign,ieee", "-1.0", "-127", "ret float -0.000000e+00"},
		// Just under the smallest normal: it rounds up to it, unless it is flushed first.
		{"ieee,ieee", "0x3FFFFFFFE0000000", "-127", "ret float 0x3810000000000000"},
		{"preserve-sign,ieee", "0x3FFFFFFFE0000000", "-127", "ret float 0.000000e+00"},
		// Ties go to even.
		{"ieee,ieee", "1.0", "-150", "ret float 0.000000e+00"},
		{"ieee,ieee", "1.5", "-149", "ret float 0x36B0000000000000"},
		{"ieee,ieee", "1.0", "2147483647", "ret float 0x7FF0000000000000"},
		{"dynamic,dynamic", "1.0", "3", "ret float 8.000000e+00"},
		{"dynamic,dynamic", "1.0", "-127", kept},
		{"dynamic,dynamic", denormal, "8", kept},
		{"dynamic,dynamic", "%x", "0", kept},
	} {
		source := fmt.Sprintf(`define float @f(float %%x) "denormal-fp-math-f32"=%q {
  %%r = call float @llvm.ldexp.f32.i32(float %s, i32 %s)
  ret float %%r
}`, c.mode, c.source, c.exponent)
		if got := foldFile(t, "case.ll", source, syntax.Options{}); !strings.Contains(got, c.want) {
			t.Errorf("%+v gave\n%s", c, got)
		}
	}
}

const mirFrame = `---
name: f
tracksRegLiveness: true
stack:
  - { id: 0, size: 16, alignment: 4 }
machineFunctionInfo:
  scratchRSrcReg: '$sgpr0_sgpr1_sgpr2_sgpr3'
  stackPtrOffsetReg: '$sgpr32'
  mode:
    ieee: false
    fp32-output-denormals: false
body: |
  bb.0:
    liveins: $vgpr0, $vgpr2_vgpr3, $sgpr0_sgpr1_sgpr2_sgpr3, $sgpr4_sgpr5, $sgpr32
    %%x:vgpr_32 = COPY $vgpr0
    %s
    S_ENDPGM 0, implicit %%r
...
`

func TestMIRFolds(t *testing.T) {
	const (
		literal = "%k:sreg_32 = S_MOV_B32 1000; %r:vgpr_32 = V_SUB_U32_e64 %x, %k, 0, implicit $exec"
		ten     = "%k:sreg_64 = S_MOV_B64_IMM_PSEUDO 4621819117588971520; " +
			"%r:vreg_64 = V_ADD_F64_e64 0, $vgpr2_vgpr3, 0, %k, 0, 0, implicit $mode, implicit $exec"
		float  = " 0, %x, 0, %x, 0, 0, implicit $mode, implicit $exec; "
		halve  = "%r:vgpr_32 = nsz V_MUL_F32_e64 0, %p, 0, 1056964608, 0, 0, implicit $mode, implicit $exec"
		access = "%a:vgpr_32 = V_MOV_B32_e32 %stack.0, implicit $exec; %r:vgpr_32 = BUFFER_LOAD_DWORD_OFFEN %a, $sgpr0_sgpr1_sgpr2_sgpr3, "
	)
	for _, c := range []struct {
		name        string
		cpu         prog.CPU
		release     int
		body        string
		has, hasNot string
	}{
		{"constants fold, and their moves go", prog.GFX900, 22,
			"%k:sreg_32 = S_MOV_B32 61680; %r:sreg_32 = S_ANDN2_B32 %k, 36, implicit-def dead $scc", "S_MOV_B32 61648", "61680"},
		{"a shift takes its amount modulo the width", prog.GFX900, 22,
			"%r:vgpr_32 = V_LSHLREV_B32_e64 36, 3, implicit $exec", "V_MOV_B32_e32 48", "V_LSHLREV"},
		{"or with all ones is all ones", prog.GFX900, 22,
			"%r:vgpr_32 = V_OR_B32_e64 %x, -1, implicit $exec", "V_MOV_B32_e32 -1", "V_OR"},
		{"a zero src0 leaves src2", prog.GFX900, 22,
			"%r:vgpr_32 = V_LSHL_ADD_U32_e64 0, 5, %x, implicit $exec", "COPY %x", "V_LSHL_ADD"},
		{"a live SCC stays", prog.GFX900, 22,
			"%a:sreg_32 = S_AND_B32 12, 10, implicit-def $scc; %r:sreg_32 = S_CSELECT_B32 %a, 0, implicit $scc", "S_AND_B32", "S_MOV"},
		{"the high half comes through a subregister", prog.GFX900, 22,
			"%k:sreg_64 = S_MOV_B64 -2; %r:vgpr_32 = V_SUB_U32_e32 %k.sub1, %x, implicit $exec", "V_SUB_U32_e32 -1, %x", "sub1"},
		{"gfx9 has no literal in e64", prog.GFX900, 22, literal, "%x, %k", "%x, 1000"},
		{"gfx10 has one", prog.GFX1010, 22, literal, "%x, 1000", "%k"},
		{"an f64 literal is its high half up to 17", prog.GFX1010, 17, ten, "0, 1076101120, 0", "%k"},
		{"and the whole number from 18", prog.GFX1010, 18, ten, "0, 4621819117588971520, 0", "%k"},
		{"a packed 0xffff is not the inline -1", prog.GFX900, 17,
			"%k:sreg_32 = S_MOV_B32 65535; %r:vgpr_32 = V_PK_ADD_U16 8, %x, 8, %k, 0, 0, 0, 0, 0, implicit $exec", "8, %k", "8, -1"},
		{"new lanes do not have the constant", prog.GFX900, 22,
			"$vgpr0 = V_MOV_B32_e32 7, implicit $exec; $exec = COPY $sgpr4_sgpr5; %r:vgpr_32 = V_SUB_U32_e32 $vgpr0, %x, implicit $exec",
			"V_SUB_U32_e32 $vgpr0", "V_SUB_U32_e32 7"},
		{"a write to a tuple ends its halves' constants", prog.GFX900, 22,
			"$sgpr7 = S_MOV_B32 7; $sgpr6_sgpr7 = COPY $sgpr4_sgpr5; %r:sreg_32 = S_BREV_B32 $sgpr7", "S_BREV_B32 $sgpr7", "S_BREV_B32 7"},
		{"omod", prog.GFX900, 22, "%p:vgpr_32 = V_SUB_F32_e64" + float + halve, "%x, 0, 3,", "V_MUL"},
		{"no omod on max", prog.GFX900, 22, "%p:vgpr_32 = V_MAX_F32_e64" + float + halve, "V_MUL", "%x, 0, 3,"},
		{"a frame index", prog.GFX900, 22, access + "0, 4, 0, 0, implicit $exec", "OFFEN %stack.0", "V_MOV"},
		{"no frame index beside an offset", prog.GFX900, 22, access + "8, 4, 0, 0, implicit $exec", "OFFEN %a", "OFFEN %stack.0"},
	} {
		source := fmt.Sprintf(mirFrame, strings.ReplaceAll(c.body, "; ", "\n    "))
		got := foldFile(t, "case.mir", source, syntax.Options{Release: c.release, Target: prog.Target{CPU: c.cpu, Wave: 64}})
		if !strings.Contains(got, c.has) || strings.Contains(got, c.hasNot) {
			t.Errorf("%s: want %q and no %q in\n%s", c.name, c.has, c.hasNot, got)
		}
	}
}
