package sift

import (
	"testing"

	"github.com/difftest/difftest/harness/internal/batch"
	"github.com/difftest/difftest/harness/internal/triage"
	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/record"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/syntax"
)

func sifterWith(t *testing.T, id string, patterns ...string) *Sifter {
	t.Helper()
	r := &record.Record{ID: id}
	for _, text := range patterns {
		p, err := record.ParsePattern(text)
		if err != nil {
			t.Fatal(err)
		}
		r.Patterns = append(r.Patterns, p)
	}
	return New(new(llvm.Toolchain), triage.Options{Records: record.Shelf{{r}}})
}

func caseWith(opcode string, ruling result.Ruling) Case {
	return Case{
		Setting: batch.Setting{Build: syntax.Build{Codegen: "O2", CPU: "gfx900"}}, Outcome: batch.Outcome{Ruling: ruling},
		Text: "define i32 @f(i32 %x) {\n  %r = " + opcode + " i32 %x, 3\n  ret i32 %r\n}\n",
	}
}

func TestAnUnexplainedHangNeverHasARecordsID(t *testing.T) {
	hang := caseWith("add", result.Ruling{Verdict: result.Timeout})
	id := sifterWith(t, "00000000").AsItCame(hang).ID
	if got := sifterWith(t, id, "unknown timeout of op=mul via=dag").AsItCame(hang).ID; got == id {
		t.Errorf("it has the id %s of a record that does not fit it", got)
	}
}

func TestOnlyTheTriggersOfFailedRunsMayStopLLC(t *testing.T) {
	s := sifterWith(t, "00000000", "p crash of op=mul via=dag", "p miscompile of op=add via=dag", "p invalid of op=xor via=gisel")
	for opcode, want := range map[string]bool{"mul": true, "add": false, "xor": false} {
		if got := s.MayStopLLC(caseWith(opcode, result.Ruling{})); got != want {
			t.Errorf("%s: got %v", opcode, got)
		}
	}
}

func TestAListedBugDoesNotStandForAnUnlistedOne(t *testing.T) {
	failing := func(verdict result.Verdict) *program {
		return programOf(caseWith("add", result.Ruling{Verdict: verdict}))
	}
	for _, firstIsListed := range []bool{false, true} {
		first, second := rule{&bug{listed: firstIsListed}, new(record.Pattern)}, rule{&bug{listed: true}, new(record.Pattern)}
		one := &suspect{stripped: failing(result.Crash)}
		one.learn(first, failing(result.Miscompile))
		one.learn(second, failing(result.Agrees))
		if one.bug == nil || one.bug.listed != firstIsListed {
			t.Errorf("with the crash listed %v, the case is booked as %+v", firstIsListed, one.bug)
		}
	}
}

func TestAMiscompileOfNoKnownPassIsNotThatOfAnyRecord(t *testing.T) {
	r := rule{pattern: &record.Pattern{Pass: "amdgpu-isel"}}
	for verdict, want := range map[result.Verdict]bool{result.Miscompile: false, result.Crash: true} {
		if e := (&example{program: programOf(caseWith("add", result.Ruling{Verdict: verdict})), pass: "unknown"}); e.mayBeOf(r) != want {
			t.Errorf("%v: got %v", verdict, !want)
		}
	}
}

func TestAnEditThatLLCRefusesCuresNoCrash(t *testing.T) {
	crash := programOf(caseWith("add", result.Ruling{Verdict: result.Crash}))
	for status, cures := range map[llvm.Status]bool{llvm.Rejected: false, llvm.Unreadable: true} {
		edit := crash.edited(crash.module, true)
		var err error
		edit.outcome, err = batch.Runner{}.Read(t.Context(), edit.Setting, edit.Case, llvm.Built{Result: llvm.Result{Status: status}})
		if err != nil || edit.cures(crash) != cures {
			t.Errorf("status %d: %v, and it cures %v", status, err, !cures)
		}
	}
}
