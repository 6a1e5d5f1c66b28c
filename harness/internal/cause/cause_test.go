package cause

import (
	"strings"
	"testing"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax"
)

// parse reads IR, or MIR lines that are separated by semicolons and may leave out their implicit operands.
func parse(t *testing.T, text string) *prog.Func {
	t.Helper()
	name, pass := "f.ll", prog.InstCombine
	if !strings.Contains(text, "define ") {
		name, pass = "f.mir", prog.FoldOperands
		text = "%x:vgpr_32 = COPY $vgpr0\n%s:sreg_32 = COPY $sgpr0\n" + strings.ReplaceAll(text, "; ", "\n") + "\n"
	}
	file, err := syntax.Read(name, []byte(text), syntax.Options{Pass: pass})
	if err != nil || len(file.Funcs()) != 1 {
		t.Fatalf("%v, %+v in\n%s", err, file, text)
	}
	return file.Funcs()[0]
}

func ir(body string) string {
	return "define float @f(float %x, i32 %n) {\n" + strings.ReplaceAll(body, "; ", "\n") + "\n}\n"
}

const (
	end   = "; S_ENDPGM 0, implicit %r"
	valu  = ", implicit $exec"
	float = ", implicit $mode, implicit $exec"
)

// The titles are hashed into ids that users keep in their known lists, so a change here needs a new list.
func TestTitles(t *testing.T) {
	for _, test := range []struct {
		title    string
		certain  bool
		rewrites [][2]string // all of one cause
	}{
		{"OR folded", true, [][2]string{
			{"%k:sreg_32 = S_MOV_B32 -1; %r:sreg_32 = S_OR_B32 %s, %k, implicit-def dead $scc" + end, "%r:sreg_32 = S_MOV_B32 %s" + end},
			{"%k:sreg_32 = S_MOV_B32 -1; %r:vgpr_32 = V_OR_B32_e32 %k, %x" + valu + end, "%k:sreg_32 = S_MOV_B32 -1; %r:vgpr_32 = COPY %x" + end},
		}},
		{"logic or shift folded, with a live SCC", false, [][2]string{
			{"%r:sreg_32 = S_AND_B32 %s, 0, implicit-def $scc; S_ENDPGM 0, implicit $scc", "S_ENDPGM 0, implicit $scc"},
			{
				"%t:sreg_32 = S_LSHL_B32 0, 1, implicit-def $scc; %r:sreg_32 = S_CSELECT_B32 1, 2, implicit $scc" + end,
				"%r:sreg_32 = S_CSELECT_B32 1, 2, implicit $scc" + end,
			},
		}},
		{"instruction folded into clamp, with source modifiers", false, [][2]string{
			{
				"%t:vgpr_32 = V_MUL_F32_e64 0, %x, 0, %x, 0, 0" + float + "; %r:vgpr_32 = V_MAX_F32_e64 0, %t, 1, %t, 1, 0" + float + end,
				"%r:vgpr_32 = V_MUL_F32_e64 0, %x, 0, %x, 1, 0" + float + end,
			},
			{ // the producer is of the same kind as what is folded into it
				"%t:vgpr_32 = V_MAX_F32_e64 0, %x, 0, %s, 0, 0" + float + "; %r:vgpr_32 = V_MAX_F32_e64 2, %t, 0, %t, 1, 0" + float + end,
				"%r:vgpr_32 = V_MAX_F32_e64 0, %x, 0, %s, 1, 0" + float + end,
			},
		}},
		{"instruction given a constant, with a subregister", false, [][2]string{
			{"%k:sreg_64 = S_MOV_B64 9; %r:vgpr_32 = V_XOR_B32_e64 %k.sub1, %x" + valu + end, "%r:vgpr_32 = V_XOR_B32_e32 9, %x" + valu + end},
			{
				"%k:sreg_64 = S_MOV_B64 9; %r:vgpr_32 = V_SUBREV_F32_e64 0, %x, 0, %k.sub1, 0, 0" + float + end,
				"%r:vgpr_32 = V_SUB_F32_e32 9, %x" + float + end,
			},
		}},
		{"ldexp folded, with a chain of them", false, [][2]string{{
			ir("%t = call float @llvm.ldexp.f32.i32(float %x, i32 7); %r = call float @llvm.ldexp.f32.i32(float %t, i32 %n); ret float %r"),
			ir("%m = add i32 %n, 7; %r = call float @llvm.ldexp.f32.i32(float %x, i32 %m); ret float %r"),
		}}},
		{"rcp folded, with constant operands", true, [][2]string{
			{ir("%r = call float @llvm.amdgcn.rcp.f32(float 2.0); ret float %r"), ir("ret float 1.0")},
			{ir("%r = call nsz float @llvm.amdgcn.rcp.f32(float 0x7FF0000000000000); ret float %r"), ir("ret float 1.0")},
		}},
		{"fmed3 folded, with an infinite operand", false, [][2]string{{
			ir("%t = fneg float %x; %r = call float @llvm.amdgcn.fmed3.f32(float %t, float %x, float 0x7FF0000000000000); ret float %r"),
			ir("ret float %x"),
		}}},
	} {
		for _, rewrite := range test.rewrites {
			before, after := parse(t, rewrite[0]), parse(t, rewrite[1])
			if title, certain := Of(before, after).Title(), Certain(before, after); title != test.title || certain != test.certain {
				t.Errorf("%s\ngot %q, certain %v; want %q, %v", rewrite[0], title, certain, test.title, test.certain)
			}
		}
	}
}

func TestAnIDKnowsThePassButNotItsSpelling(t *testing.T) {
	f := parse(t, ir("%r = call float @llvm.amdgcn.rcp.f32(float 2.0); ret float %r"))
	id := func(pass string) string {
		f.Pass = pass
		return Of(f, parse(t, ir("ret float 1.0"))).ID()
	}
	if plain := id("instcombine"); plain != "721b0839" || plain != id("instcombine<max-iterations=2>") || plain == id("instsimplify") {
		t.Errorf("ids: %s, %s, %s", plain, id("instcombine<max-iterations=2>"), id("instsimplify"))
	}
}
