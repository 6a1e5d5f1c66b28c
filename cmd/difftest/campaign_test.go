package main

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/testenv"
)

// reportOf runs a command line in this process, and returns its report.
func reportOf(t *testing.T, wantCode int, args string) *result.Report {
	t.Helper()
	var stdout, stderr bytes.Buffer
	code := run(strings.Fields("difftest -format json "+args), strings.NewReader(""), &stdout, &stderr)
	var report result.Report
	if err := json.Unmarshal(stdout.Bytes(), &report); err != nil || code != wantCode {
		t.Fatalf("exit %d, want %d; %v\n%s", code, wantCode, err, &stderr)
	}
	return &report
}

func TestTheDefaultCampaignExercisesTheEngine(t *testing.T) {
	report := reportOf(t, 0, "-seed 1")
	engine := report.Subjects[0]
	if counts := engine.Counts; counts.Total() != defaultCases || counts.Rewritten() < defaultCases*3/10 || counts[result.Unsupported] > 0 {
		t.Errorf("want %d cases, 30%% rewritten and none unsupported: %v %v", defaultCases, counts, engine.Reasons)
	}
	for rule, fired := range engine.Rules {
		if fired == 0 {
			t.Errorf("rule %s never fired", rule)
		}
	}
	if and := engine.Opcodes["S_AND_B32"]; and.Changes["replaced"] == 0 || and.Changes["operands"] == 0 || and.Rewritten >= and.Seen {
		t.Errorf("S_AND_B32 is sometimes replaced, sometimes given an immediate and sometimes left alone: %+v", and)
	}
}

func TestCampaignsFindRealMiscompiles(t *testing.T) {
	for _, test := range []struct {
		name          string
		release       int
		args          string
		before, after string // patterns of the reduced case; that of after must not match
	}{
		{"x | -1 becomes x", 22, "-llvm 22 -only S_OR_B32,V_OR_B32", `(?s)(-1|4294967295)\b.*_OR_B32`, `_OR_B32|-1\b`},
		{"a live SCC is dropped", 14, "-llvm 14 -only constant-fold", `(?s)implicit-def \$scc.*implicit \$scc`, `(AND|OR|NOT|SH[LR])\w*_[BI]\d\d`},
	} {
		t.Run(test.name, func(t *testing.T) {
			testenv.LLVM(t, test.release)
			report := reportOf(t, 1, "-seed 1 -n 2000 -mcpu gfx900 -pass si-fold-operands "+test.args)
			before, after := regexp.MustCompile(test.before), regexp.MustCompile(test.after)
			if !slices.ContainsFunc(report.NewFailures(), func(f result.Finding) bool {
				return f.Release == test.release && f.Reduced && f.After != "" && before.MatchString(f.Before) && !after.MatchString(f.After)
			}) {
				t.Errorf("it is not among the %d findings", len(report.Findings))
			}
			if build := report.Subjects[1]; build.Rejected*1000 >= report.Cases {
				t.Errorf("LLVM rejects %d cases: %v", build.Rejected, build.Reasons)
			}
		})
	}
}
