package triage

import (
	"testing"

	"github.com/difftest/difftest/harness/internal/reduce"
	"github.com/difftest/difftest/harness/internal/subject"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/oracle"
)

func TestNeedsTellTwoFaultsOfOneFoldApart(t *testing.T) {
	function := func(code string) *prog.Func {
		return read(t, "f.ll", "define float @f(float %x) {\n  %r = "+code+"\n  ret float %r\n}\n", prog.NewestRelease)
	}
	judge, before := oracle.NewJudge(), function("call float @llvm.amdgcn.fmul.legacy(float %x, float 3.0)")
	for after, needsZero := range map[string]bool{"fmul float %x, 3.0": true, "fmul float %x, 4.0": false} {
		trial := reduce.Trial{Before: before, Output: subject.Output{After: function(after)}}
		trial.Outcome = subject.Judge(judge, before, trial.Output)
		facts := withNeeds(nil, judge, trial, 0)
		if facts("needs=tiny") != needsZero || facts("needs=nan") {
			t.Errorf("%s is a %v that needs a zero: %v, or a NaN: %v", after, trial.Outcome.Verdict, facts("needs=tiny"), facts("needs=nan"))
		}
	}
}

func TestAWideExponentIsNeededOnlyIfItsValueIs(t *testing.T) {
	for exponent, needed := range map[string]bool{"4294967297": true, "3": false, "-3": false} {
		function := func(code string) *prog.Func {
			return read(t, "f.ll", "define float @f(float %x) {\n  %e = or i64 "+exponent+", 1\n  %r = "+code+"\n  ret float %r\n}\n", prog.NewestRelease)
		}
		judge, before := oracle.NewJudge(), function("call float @llvm.ldexp.f32.i64(float %x, i64 %e)")
		trial := reduce.Trial{Before: before, Output: subject.Output{After: function("fmul float %x, 2.0")}}
		trial.Outcome = subject.Judge(judge, before, trial.Output)
		if got := withNeeds(nil, judge, trial, 1)("needs=past-i32"); got != needed {
			t.Errorf("an exponent of %s is a %v that needs a value past i32: %v", exponent, trial.Outcome.Verdict, got)
		}
	}
}
