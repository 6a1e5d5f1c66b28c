package mir_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/verify"
	"github.com/difftest/difftest/internal/syntax/mir"
	"github.com/difftest/difftest/internal/syntax/source"
)

const exec32 = ", implicit $exec"

func TestRespelling(t *testing.T) {
	const floats = ", implicit $mode" + exec32
	for _, c := range []struct {
		cpu      prog.CPU
		from, to int
		in, want string
	}{
		{prog.GFX900, 22, 11, "$vgpr0 = V_BFI_B32_e64 1, 2, 3", "$vgpr0 = V_BFI_B32 1, 2, 3" + exec32},
		{prog.GFX900, 22, 22, "$vgpr0 = V_BFI_B32 1, 2, 3", "$vgpr0 = V_BFI_B32_e64 1, 2, 3" + exec32},
		{prog.GFX900, 22, 22, "$vgpr0, $vcc = V_ADD_I32_e64 1, 2, 0", "$vgpr0, $vcc = V_ADD_CO_U32_e64 1, 2, 0" + exec32},
		{prog.GFX900, 11, 11, "$vgpr0 = V_ADD_I32_e64 1, 2, -1", "$vgpr0 = V_ADD_I32_gfx9 1, 2, 1" + exec32},
		{
			prog.GFX900, 14, 22, "$vgpr0 = V_MOV_B32_sdwa 1, $vgpr1, 0, 5, 2, 0, implicit $exec, implicit $vgpr0(tied-def 0)",
			"$vgpr0 = V_MOV_B32_sdwa 16, $vgpr1, 0, 5, 2, 0, implicit $exec, implicit $vgpr0(tied-def 0)",
		},
		{prog.GFX900, 22, 14, "$vgpr0 = V_MOV_B32_sdwa 1, $vgpr1, 0, 6, 0, 0", "$vgpr0 = V_MOV_B32_sdwa 0, $vgpr1, 0, 6, 0, 0" + exec32},
		{prog.GFX1100, 15, 17, "$vgpr0 = V_ADD_F16_fake16_e32 1, $vgpr1", "$vgpr0 = V_ADD_F16_t16_e32 1, $vgpr1" + floats},
		{prog.GFX1100, 22, 22, "$vgpr0 = V_ADD_F16_e32 1, $vgpr1", "$vgpr0 = V_ADD_F16_fake16_e32 1, $vgpr1" + floats},
		{prog.GFX1030, 14, 22, "$vgpr0 = V_ADD_U16_e64 1, 2, 1", "$vgpr0 = V_ADD_NC_U16_e64 0, 1, 0, 2, 1, 0" + exec32},
		{
			prog.GFX1030, 22, 22, "$vgpr0 = V_ADDC_U32_e32 1, $vgpr1, implicit-def dead $vcc_lo, implicit killed $vcc_lo, implicit $exec",
			"$vgpr0 = V_ADDC_U32_e32 1, $vgpr1, implicit-def dead $vcc, implicit killed $vcc" + exec32,
		},
		{
			prog.GFX900, 22, 13, "$vgpr0 = BUFFER_LOAD_DWORD_OFFEN %stack.3.x.y, $sgpr0_sgpr1_sgpr2_sgpr3, 0, 4, 0, 0, 0, 0, 0 :: (load 4; x)",
			"$vgpr0 = BUFFER_LOAD_DWORD_OFFEN %stack.0, $sgpr0_sgpr1_sgpr2_sgpr3, 0, 4, 0, 0, 0" + exec32,
		},
		{prog.GFX900, 11, 11, "$sgpr0 = S_MOV_B32 target-flags(amdgpu-gotprel) 8", "$sgpr0 = S_MOV_B32 8"},
		{prog.GFX900, 22, 14, "$sgpr0 = disjoint nuw S_OR_B32 1, 2, debug-location !7", "$sgpr0 = nuw S_OR_B32 1, 2, implicit-def $scc"},
		{prog.GFX900, 22, 22, "$sgpr0 = S_MOV_B32 /* a */ 18446744073709551615, implicit-def $scc ; b", "$sgpr0 = S_MOV_B32 -1, implicit-def $scc"},
		{prog.GFX900, 22, 14, "%x:sreg_32_xexec = S_MULK_I32 undef %y:sreg_32, 3", "%x:sreg_32_xm0_xexec = S_MULK_I32 undef %y:sreg_32, 3, implicit-def $scc"},
		{prog.GFX900, 22, 22, "undef %7.sub1:vreg_64 = V_MOV_B32_e64 0", "undef %7.sub1:vreg_64 = V_MOV_B32_e64 0" + exec32},
	} {
		e := readOne(t, c.in, source.Options{Release: c.from, Target: prog.Target{CPU: c.cpu}})
		if e.Func == nil {
			t.Errorf("%s: %v", c.in, e.Unsupported)
		} else if got := string(mir.AppendInst(nil, e.Func, 0, c.to)); got != c.want {
			t.Errorf("%s from %d to %d\n got %s\nwant %s", c.in, c.from, c.to, got, c.want)
		}
	}
}

func TestAFragmentBecomesAFunction(t *testing.T) {
	const fragment = "\t%3 = S_ADD_U32 %1.sub1, $sgpr7\n" +
		"  %4 = V_CNDMASK_B32_e64 0, %2, 0, 1, %m\n" +
		"DBG_VALUE %4, $noreg, !1\n" +
		"S_CMP_EQ_U32 %3, 0\n"
	f := readOne(t, fragment, source.Options{}).Func
	if err := verify.Func(f); err != nil {
		t.Fatalf("%v:\n%s", err, body(f, 22))
	}
	for _, want := range []string{
		"%1:sreg_64 = COPY $sgpr4_sgpr5\n", "%2:vgpr_32 = COPY $vgpr8\n", "%m:sreg_64_xexec = COPY $sgpr",
		"S_ENDPGM 0, implicit %4, implicit $scc\n",
	} {
		if !strings.Contains(body(f, 22), want) {
			t.Errorf("no %q in\n%s", want, body(f, 22))
		}
	}
	if !slices.Contains(f.LiveIns, prog.SGPR(7, 1)) {
		t.Errorf("$sgpr7 is not among the live-ins %v", f.LiveIns)
	}
}

func TestABareEndObservesTheLastResults(t *testing.T) {
	bare := strings.Replace(tidy, ", implicit %2", "", 1)
	for text, want := range map[string]int{bare: 1, strings.Replace(bare, "stack:", "alignment: 1\nstack:", 1): 0} {
		if f := readOne(t, text, source.Options{}).Func; len(f.Insts) != 3 || len(f.Insts[2].Args) != want {
			t.Errorf("want %d observed, got\n%s", want, body(f, 22))
		}
	}
}

const tidy = `---
name: f
tracksRegLiveness: true
stack:
  - { id: 0, size: 16, alignment: 8 }
machineFunctionInfo:
  stackPtrOffsetReg: '$sgpr32'
  mode:
    ieee: false
body: |
  bb.0:
    liveins: $vgpr0
    %0:vgpr_32 = COPY $vgpr0
    %2:vgpr_32 = V_ADD_U32_e32 %stack.0, %0, implicit $exec
    S_ENDPGM 0, implicit %2
...
`

func TestUntidyFilesReadLikeTheTidyOne(t *testing.T) {
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(tidy) }
	for name, text := range map[string]string{
		"as it is":     tidy,
		"tabs":         replace("  ", "\t"),
		"indented":     "   " + replace("\n", "\n   "),
		"flat body":    replace("  bb", "bb", "    %", "%", "    S_", "S_", "    live", "live"),
		"no markers":   replace("---\n", "", "\n...\n", ""),
		"CRLF":         replace("\n", "\r\n"),
		"comments":     "# RUN: llc\n" + replace("name: f", "# CHECK: x\nname: 'f' # why", "  bb.0:", "  ; CHECK: }\n  bb.0.entry (align 4):"),
		"flow mapping": replace("\n    ieee: false", " { ieee: false,\n dx10-clamp: true }"),
		"block list":   replace("  - { id: 0, size: 16, alignment: 8 }", "- id: 5\n  size: 16\n  alignment: 8", "stack.0", "stack.5"),
		"declared":     replace(":vgpr_32", "", "stack:", "registers:\n  - { id: 0, class: vgpr_32 }\n  - { id: 2, class: vgpr_32, flags: [ ] }\n  - { id: 1, class: vreg_1 }\nstack:"),
		"two blocks":   replace("    liveins", "    successors: %bb.1(0x80000000)\n    liveins", "    %2:", "  bb.1:\n    %2:"),
		"body first":   "name: f\n" + tidy[strings.Index(tidy, "body"):len(tidy)-4] + tidy[strings.Index(tidy, "tracks"):strings.Index(tidy, "body")],
	} {
		e := readOne(t, text, source.Options{})
		if e.Func == nil {
			t.Errorf("%s: %v", name, e.Unsupported)
		} else if got := string(mir.Append(nil, []*prog.Func{e.Func}, 22)); got != tidy {
			t.Errorf("%s: got\n%s", name, got)
		}
	}
}

func TestWhatIsNotModelledCostsOneFunction(t *testing.T) {
	for line, reason := range map[string]string{
		"S_BRANCH %bb.1":                          "control flow",
		"successors: %bb.1, %bb.2":                "control flow",
		"%1:vgpr_32 = GLOBAL_LOAD_DWORD %0, 0, 0": "memory access",
		"%1:vgpr_32 = V_PERMLANE64_B32 %0":        "V_PERMLANE64_B32",
		"%1:vreg_1 = COPY %0":                     "vreg_1",
		"%1:vgpr_32 = DS_READ_B32_gfx9 %0, 0, 0 :: (volatile load (s32), addrspace 3)": "memory operand",
		"$ttmp0 = COPY %0":                                     "$ttmp0",
		"%1:_(s32) = G_ADD %0, %0":                             "class _",
		"%1:sreg_32 = COPY $scc":                               "$scc",
		"%1:sreg_32 = S_MOV_B32 target-flags(amdgpu-rel32) @g": "symbols",
		"%1:sreg_32 = S_MOV_B32 @global":                       "symbols",
		"%1:sreg_32 = S_MOV_B32 1, 2":                          "2 operands",
		"%1:sreg_32 = S_MOV_B32 %subreg.sub0":                  "subregister index",
		"%1:vgpr_32 = V_MOV_B32_sdwa 0, %0, 0, 7, 0, 6":        "modifier",
		"%1:vgpr_32 = V_MOV_B32_sdwa 0, %0, 0, 5, 2, 6":        "tied",
		"S_NOP 0, implicit-def $vgpr1":                         "implicit-def",
		"S_NOP 0 {":                                            "bundles",
	} {
		bad := strings.NewReplacer("name: f", "name: g", "    %2:", "    "+line+"\n    %2:").Replace(tidy)
		entries, err := mir.Read("test.mir", []byte(bad+tidy), source.Options{})
		if err != nil || len(entries) != 2 {
			t.Fatalf("%s: %d functions, error %v", line, len(entries), err)
		}
		if p := entries[0].Unsupported; p == nil || p.Line != 14 || !strings.Contains(p.Reason, reason) || entries[1].Func == nil {
			t.Errorf("%s: got %v, want line 14 and %q", line, p, reason)
		}
		if string(entries[0].Text) != bad || string(entries[1].Text) != tidy || entries[1].Line != 19 {
			t.Errorf("%s: the entries have the wrong text or line: %+v", line, entries)
		}
	}
}

func TestSyntaxErrorsHaveAPosition(t *testing.T) {
	for _, c := range []struct {
		old, new     string
		line, column int
	}{
		{"= COPY", "COPY", 13, 16},
		{"= COPY", "= = COPY", 13, 18},
		{"COPY $vgpr0", "COPY $vgpr0,", 13, 30},
		{"%stack.0, %0", "%stack.0 %0", 14, 41},
		{"%stack.0", "%stack.1", 14, 39},
		{"%stack.0", "1.5", 14, 33},
		{"%stack.0", "99999999999999999999", 14, 32},
		{"%0, implicit", "%0.sub0_sub2, implicit", 14, 45},
		{"%0, implicit", "%0:sreg_32, implicit", 14, 45},
		{"implicit %2", "implict 2", 15, 17},
		{"bb.0:", "bb.0", 11, 7},
		{"false", "flase", 9, 11},
		{"8 }", "8", 5, 5},
		{"'$sgpr32'", "'$sgpr32", 7, 22},
		{"tracksRegLiveness:", "tracksRegLiveness", 3, 1},
		{"...\n", "...\n---\nname: f\n", 18, 1},
		{"{ id", strings.Repeat("[", 300), 5, 261},
	} {
		_, err := mir.Read("test.mir", []byte(strings.Replace(tidy, c.old, c.new, 1)), source.Options{})
		var syntax *source.Error
		if !errors.As(err, &syntax) || syntax.File != "test.mir" || syntax.Line != c.line || syntax.Column != c.column {
			t.Errorf("with %.30q: got %v, want an error at %d:%d", c.new, err, c.line, c.column)
		}
	}
}

func TestTheModuleGivesEachFunctionItsTarget(t *testing.T) {
	const text = `--- |
  target triple = "amdgpu10.10-amd-amdhsa"
  define amdgpu_ps void @"a \22b"(i32 %x) #1 { ret void }
  define void @c() "target-cpu"="gfx803" { ret void }
  define void @d() { ret void }
  attributes #1 = { nounwind "target-cpu"="gfx1100" "target-features"="+wavefrontsize64" }
...
---
name: 'a "b'
body: |
---
name: c
body: |
---
name: d
body: |
`
	e, err := mir.Read("test.mir", []byte(text), source.Options{})
	if err != nil || len(e) != 3 {
		t.Fatal(e, err)
	}
	if e[0].Func.Target != (prog.Target{CPU: prog.GFX1100, Wave: 64}) || !e[0].OwnCPU ||
		e[1].Unsupported == nil || e[2].Func.Target != (prog.Target{CPU: prog.GFX1010, Wave: 32}) {
		t.Errorf("got %+v, %+v and %+v", e[0].Func.Target, e[1], e[2].Func.Target)
	}
}

func TestDumpsOfRealCodeAreRead(t *testing.T) {
	const program = `
define amdgpu_ps float @shader(float %x, float inreg %y, i32 %i) {
  %sum = fadd nsz float %x, %y
  %equal = icmp eq i32 %i, 3
  %chosen = select i1 %equal, float %sum, float 4.0
  ret float %chosen
}
define i64 @"a function"(i64 %x, i32 %y) {
  %wide = zext i32 %y to i64
  %product = mul i64 %x, %wide
  %sum = add i64 %product, 100
  ret i64 %sum
}
define i16 @short(i16 %x, i16 %y) {
  %product = mul i16 %x, %y
  %sum = add i16 %product, 7
  %shifted = lshr i16 %sum, %y
  ret i16 %shifted
}`
	eachRelease(t, func(t *testing.T, release int) {
		cpu := []prog.CPU{prog.GFX900, prog.GFX1030}[release%2]
		out, stderr := runTool(t, release, []byte(program), "-mcpu="+cpu.String(), "-stop-before=si-fold-operands")
		entries, err := mir.Read("dump.mir", out, source.Options{Release: release})
		if stderr != "" || err != nil || len(entries) != 3 {
			t.Fatal(stderr, err, len(entries))
		}
		var funcs []*prog.Func
		for _, e := range entries {
			if e.Func == nil {
				t.Fatalf("%s: %v", e.Name, e.Unsupported)
			}
			if err := verify.Func(e.Func); err != nil || e.Func.Target.CPU != cpu || e.Func.Mode.IEEE == (e.Name == "shader") {
				t.Errorf("%v, or the wrong setting:\n%s", err, e.Text)
			}
			funcs = append(funcs, e.Func)
		}
		if _, stderr := runTool(t, release, mir.Append(nil, funcs, release), "-mcpu="+cpu.String(), "-x", "mir", "-run-pass=none"); stderr != "" {
			t.Error(stderr)
		}
	})
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(tidy))
	f.Add([]byte("--- |\n  define void @\"f\\22\"() #0\n  attributes #0 = { \"target-cpu\"=\"gfx1100\" }\n...\n---\nname: \"f\\\"\"\nregisters: [{id: 1, class: sgpr_64}]\n"))
	f.Add([]byte("%2 = REG_SEQUENCE %0, %subreg.sub0, undef %1.sub1, %subreg.sub1\n%3 = INSERT_SUBREG %2, $vgpr0, %subreg.sub1\nSI_RETURN implicit %3"))
	f.Add([]byte("%a = nsz V_ADD_F32_sdwa 1, %b, 2, $sgpr0, 1, 2, 5, 2, 4, 6, implicit $exec, implicit killed %c(tied-def 0) :: (x)"))
	f.Add([]byte("bb.0:\nsuccessors: %bb.1\nliveins: $vcc:0x3\n16B %0, dead $vcc = V_ADD_CO_U32_e64 -1, %1, 0\nbb.1:\n$vgpr0, $vgpr1 = V_SWAP_B32 $vgpr1, $vgpr0"))
	f.Fuzz(func(t *testing.T, text []byte) {
		entries, _ := mir.Read("fuzz.mir", text, source.Options{})
		for _, e := range entries {
			if e.Func == nil {
				continue
			}
			printed := mir.Append(nil, []*prog.Func{e.Func}, 22)
			for i := range e.Func.Insts {
				verify.Unencodable(e.Func, &e.Func.Insts[i])
			}
			if verify.Func(e.Func) != nil {
				continue
			}
			again := readOne(t, string(printed), source.Options{Target: e.Func.Target})
			if again.Func == nil || again.Name != e.Name || len(again.Func.Insts) != len(e.Func.Insts) || verify.Func(again.Func) != nil {
				t.Errorf("this does not read back: %+v\n%s", again.Unsupported, printed)
			}
		}
	})
}
