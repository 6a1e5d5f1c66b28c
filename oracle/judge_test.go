package oracle_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/smt"
	"github.com/difftest/difftest/internal/testenv"
	"github.com/difftest/difftest/oracle"
)

func TestVerdicts(t *testing.T) {
	judge := oracle.NewJudge()
	for _, c := range rewrites(t) {
		got := judge.Check(c.before, c.after)
		if got.Verdict.String() != c.verdict || !strings.Contains(got.Reason, c.reason) {
			t.Errorf("%s: got %v %s, want %s %s", c.name, got.Verdict, got.Reason, c.verdict, c.reason)
		}
		explained, evidence := oracle.NewJudge().Explain(c.before, c.after)
		if !reflect.DeepEqual(explained, got) {
			t.Errorf("%s: a new judge explains %+v, a used one checked %+v", c.name, explained, got)
		}
		if got.Verdict == result.Miscompile && evidence.Want == evidence.Got {
			t.Errorf("%s: the evidence shows no difference: %+v", c.name, evidence)
		}
	}
}

// A search over more inputs must not lose a miscompile, nor find one in a rewrite that is right.
func TestAThoroughJudgeKeepsTheVerdicts(t *testing.T) {
	judge := oracle.NewThoroughJudge()
	for _, c := range rewrites(t) {
		if got := judge.Check(c.before, c.after); got.Verdict.String() != c.verdict {
			t.Errorf("%s: got %v %s, want %s", c.name, got.Verdict, got.Reason, c.verdict)
		}
	}
}

func TestAThoroughJudgeMeetsEveryPairOfFloatClasses(t *testing.T) {
	const signature = "i1 (float %x, float %y)"
	after := function(t, prog.IR, signature, "ret i1 false\n")
	missed := map[bool]int{}
	judges := map[bool]*oracle.Judge{false: oracle.NewJudge(), true: oracle.NewThoroughJudge()}
	for pair := range 100 { // of the ten classes of float
		before := function(t, prog.IR, signature, fmt.Sprintf("%%a = call i1 @llvm.amdgcn.class.f32(float %%x, i32 %d)\n"+
			"%%b = call i1 @llvm.amdgcn.class.f32(float %%y, i32 %d)\n%%r = and i1 %%a, %%b\nret i1 %%r\n", 1<<(pair/10), 1<<(pair%10)))
		for thorough, judge := range judges {
			if judge.Check(before, after).Verdict != result.Miscompile {
				missed[thorough]++
			}
		}
	}
	t.Logf("the ordinary judge misses %d of 100", missed[false])
	if missed[true] > 0 {
		t.Errorf("the thorough judge misses %d of 100", missed[true])
	}
}

// Floats and whole waves may stay unknown, but no proof may contradict a verdict.
func TestProofsAgreeWithVerdicts(t *testing.T) {
	solver, err := smt.New(smt.Options{Path: testenv.Tool(t, "z3"), Timeout: 3 * time.Second})
	if err != nil {
		t.Fatal(err)
	}
	defer solver.Close()
	judge, proved := oracle.NewJudge(), 0
	for _, c := range rewrites(t) {
		proof, err := judge.Prove(t.Context(), solver, c.before, c.after)
		if err != nil || (proof.Status == oracle.Refuted) != (c.verdict == "miscompile") || proof.Status == oracle.Proved && c.verdict == "disputed" {
			t.Errorf("%s is %s, and gave %+v, %v", c.name, c.verdict, proof, err)
		}
		if proof.Status == oracle.Proved {
			proved++
		} else if proof.Status == oracle.Unknown && c.verdict != "disputed" {
			t.Logf("%s: unknown: %s", c.name, proof.Reason)
		}
	}
	if proved < 20 {
		t.Errorf("only %d rewrites were proved", proved)
	}
}

func TestEnumerationNeedsNoSolver(t *testing.T) {
	before := function(t, prog.IR, "i1 (i16 %x)", "%m = mul i16 %x, 40503\n%r = icmp eq i16 %m, 12345\nret i1 %r\n")
	after := function(t, prog.IR, "i1 (i16 %x)", "ret i1 false\n")
	proof, err := oracle.NewJudge().Prove(t.Context(), nil, before, after)
	if err != nil || proof.Status != oracle.Refuted || proof.Evidence.Want != "0x1" {
		t.Errorf("got %+v, %v", proof, err)
	}
}

func TestEvidenceHasTheSimplestInputs(t *testing.T) {
	before := function(t, prog.IR, "float (float %x)", "%r = call float @llvm.amdgcn.fmul.legacy(float %x, float 3.0)\nret float %r\n")
	after := function(t, prog.IR, "float (float %x)", "%r = fmul float %x, 3.0\nret float %r\n")
	_, e := oracle.NewJudge().Explain(before, after)
	if !slices.Equal(e.Inputs, result.Inputs{{Name: "%x", Value: "0x80000000"}}) || e.Want != "0x00000000" || e.Got != "0x80000000" {
		t.Errorf("got %+v", e)
	}
	if last := e.Values[len(e.Values)-1]; !last.First || last.Side != result.After || last.Float != "-0" {
		t.Errorf("the last value is %+v", last)
	}
}

func TestEval(t *testing.T) {
	f := function(t, prog.MIR, "gfx900 22", "%0:sreg_64 = S_LSHL_B64 $sgpr0_sgpr1, 4, implicit-def $scc\nS_ENDPGM 0, implicit %0\n")
	values, err := oracle.NewJudge().Eval(f, map[string]uint64{"$sgpr0": 0x10000001, "sgpr1": 2})
	if err != nil || !slices.ContainsFunc(values, func(v result.Value) bool { return v.Name == "%0" && v.Hex == "0x0000002100000010" }) {
		t.Errorf("got %+v, %v", values, err)
	}
	if _, err := oracle.NewJudge().Eval(f, map[string]uint64{"vgpr9": 1}); err == nil || !strings.Contains(err.Error(), "$sgpr0_sgpr1") {
		t.Errorf("an unknown input gave %v", err)
	}
}

func TestAHugeFunctionIsNotSearchedWithoutEnd(t *testing.T) {
	var before, after strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&before, "%%v%d = fmul float %%x, 1.0\nstore volatile float %%v%[1]d, ptr undef\n", i)
		after.WriteString("store volatile float %x, ptr undef\n")
	}
	read := func(body string) *prog.Func { return function(t, prog.IR, "void (float %x)", body+"ret void\n") }
	if got := oracle.NewJudge().Check(read(before.String()), read(after.String())); !strings.Contains(got.Reason, "too large") {
		t.Errorf("got %+v", got)
	}
}
