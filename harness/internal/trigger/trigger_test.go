package trigger_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/difftest/difftest/harness/internal/trigger"
	"github.com/difftest/difftest/internal/record"
	"github.com/difftest/difftest/internal/syntax"
	"github.com/difftest/difftest/internal/syntax/ir"
)

const sample = `define float @f(float %x, i32 inreg %s, <2 x i32> %v, i1 %p) {
entry:
  %neg = fsub nsz float 0.000000e+00, %x
  %diff = fsub float %x, %neg
  %mask = or <2 x i32> %v, <i32 5, i32 -1>
  %u = add i32 %s, 1
  br i1 %p, label %then, label %join
then:
  br label %join
join:
  %same = phi i32 [ %u, %entry ], [ 0, %then ]
  %own = phi float [ %diff, %entry ], [ %neg, %then ]
  ret float %own
}
`

func caseOf(t *testing.T) *trigger.Case {
	t.Helper()
	m, err := ir.ReadDraft([]byte(sample), "")
	if err != nil {
		t.Fatal(err)
	}
	code := trigger.CodeOf([]string{"v_perm_b32", "v_add_u32_sdwa"}, "v_max_f32 v0, v0, v0 clamp")
	return &trigger.Case{Module: m, Build: syntax.Build{Codegen: "O2-gisel", CPU: "gfx1100"}, Code: code}
}

func pattern(t *testing.T, terms string) *record.Pattern {
	t.Helper()
	p, err := record.ParsePattern("pass miscompile of " + terms)
	if err != nil {
		t.Fatal(err)
	}
	return &p
}

func TestFacts(t *testing.T) {
	for terms, want := range map[string][]int{
		"op=fsub": {3, 4}, "op=fsub arg0=zero": {3}, "op=fsub arg1=zero": nil, "op=fsub from1.op=fsub": {4}, "op=fsub to.op=fsub": {3},
		"op=fsub shared": {3}, "op=fsub !flag=nsz": {4}, "op=or|op=add arg=ones vector type=i32": {5}, "op=add !used": nil,
		"op=phi uniform": {11}, "op=ret late": {13}, "op=add via=gisel level=O2 cpu=gfx11": {6}, "op=add via=dag": nil,
		"op=add code=v_perm code=sdwa code=clamp": {6}, "op=add code=omod": nil, "op=add param=inreg bits>=32": {6}, "op=add bits>=33": nil,
	} {
		if got := caseOf(t).Lines(pattern(t, terms)); !slices.Equal(got, want) {
			t.Errorf("%s fits at lines %v, want %v", terms, got, want)
		}
	}
}

func TestOddElementsGoWithTheirSourcesAndLeaveAResult(t *testing.T) {
	m, err := ir.ReadDraft([]byte(`define i32 @f(ptr %p, <2 x i32> %v, ptr %callee) {
  %odd = trunc <2 x i32> %v to <2 x i24>
  store <2 x i24> %odd, ptr %p
  store <2 x i32> %v, ptr %p
  %r = call i32 %callee()
  %s = call i32 @f(ptr %p, <2 x i32> %v, ptr %p)
  ret i32 %r
}
`), "")
	if err != nil {
		t.Fatal(err)
	}
	c, p := &trigger.Case{Module: m}, pattern(t, "op=store with odd-elements")
	if got := slices.Concat(c.Lines(p), c.Lines(pattern(t, "indirect"))); !slices.Equal(got, []int{3, 5}) {
		t.Fatalf("the odd store and the indirect call are at lines %v, want 3 and 5", got)
	}
	without, same := c.Without(p.Trigger, c.Lines(p))
	if text := without.Text(); same || strings.Contains(text, "i24") || !strings.Contains(text, "store i8 0") || !strings.Contains(text, "store <2 x i32> %v") {
		t.Errorf("same meaning %v:\n%s", same, text)
	}
}

func TestATriggerIsTakenOutAndNothingElse(t *testing.T) {
	for _, c := range []struct {
		terms, stays string
		same         bool
	}{
		{"op=fsub with arg0=zero", "%diff = fsub float %x, %neg", true},
		{"op=fsub with to.op=fsub", "fsub nsz float 0.000000e+00, %x", true},
		{"op=phi uniform", "%own = phi", true},
		{"op=fsub !flag=nsz", "%neg = fsub", false},
	} {
		before, p := caseOf(t), pattern(t, c.terms)
		m, same := before.Without(p.Trigger, before.Lines(p))
		after := &trigger.Case{Module: m}
		if _, err := ir.ReadModule("", []byte(m.Text()), nil); err != nil || same != c.same || len(after.Lines(p)) > 0 || !strings.Contains(m.Text(), c.stays) {
			t.Errorf("without %s (error %v, same meaning %v):\n%s", c.terms, err, same, m.Text())
		}
		if before.Module.Text() != caseOf(t).Module.Text() {
			t.Errorf("taking out %s has changed the case itself", c.terms)
		}
	}
}

func TestAFunctionThatNothingCallsHasNoTrigger(t *testing.T) {
	const callee = "define internal i32 @g(i32 %x) {\n  %r = mul i32 %x, 3\n  ret i32 %r\n}\n"
	for body, want := range map[string]int{"call i32 @g(i32 %x)": 1, "add i32 %x, 1": 0} {
		m, err := ir.ReadDraft([]byte("define i32 @f(i32 %x) {\n  %c = call i32 @g(i32 %x)\n  %r = "+body+"\n  ret i32 %r\n}\n"+callee), "f")
		if err != nil {
			t.Fatal(err)
		}
		m.Drop(m.Entry(), m.Entry().Blocks[0].Insts[0])
		c := &trigger.Case{Module: m, Build: syntax.Build{Codegen: "O2"}}
		if lines := c.Lines(pattern(t, "op=mul via=dag")); len(lines) != want {
			t.Errorf("%s: it fits at %v", body, lines)
		}
	}
}
