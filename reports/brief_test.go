package reports

import (
	"fmt"
	"strings"
	"testing"

	"github.com/difftest/difftest/internal/result"
)

func renderBrief(t *testing.T, r *result.Report, out string) string {
	t.Helper()
	var text strings.Builder
	if err := Write(&text, Table, r, Options{Brief: true, Out: out}); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestManyFindingsFitAScreenWithTheMostPressingFirst(t *testing.T) {
	r := sample()
	base := r.Findings[1]
	r.Findings = nil
	add := func(id string, reach result.Reach, verdict result.Verdict, hits int, known bool) {
		f := base
		f.ID, f.Reach, f.Verdict, f.Hits, f.Known, f.Title = id, reach, verdict, hits, known, strings.Repeat("a long title ", 6)
		r.Findings = append(r.Findings, f)
	}
	for i := range 200 {
		add(fmt.Sprintf("%08x", i), result.Contrived, result.Miscompile, 900, false)
	}
	add("dddddddd", result.FromIR, result.Miscompile, 999, true)
	add("cccccccc", result.FromMIR, result.Miscompile, 500, false)
	add("bbbbbbbb", result.FromIR, result.Crash, 100, false)
	add("aaaaaaaa", result.FromIR, result.Miscompile, 1, false)
	text := renderBrief(t, r, "my out")
	wantInOrder(t, text, "203 new findings, 1 known", "plain IR", "aaaaaaaa", "bbbbbbbb", "from MIR", "cccccccc", "no compiler", "And 183 more",
		"not run on a GPU", "difftest report 'my out/findings/aaaaaaaa-llvm-22.1.0'")
	lines := strings.Split(text, "\n")
	if len(lines) > 100 || !strings.Contains(strings.Join(lines[:12], "\n"), "aaaaaaaa") || strings.Contains(text, "dddddddd") {
		t.Errorf("it does not fit, or does not start with what matters:\n%s", text)
	}
	for _, line := range lines {
		if len(line) > briefWidth {
			t.Errorf("%d columns: %s", len(line), line)
		}
	}
}

func TestAFewFindingsAreExplainedToo(t *testing.T) {
	r := sample()
	whole := &r.Findings[2]
	whole.Codegen, whole.After, whole.Change = "O2", "v_long_listing", "- V_OLD\n+ V_NEW\n"
	text := renderBrief(t, r, "")
	wantInOrder(t, text, "2 new findings", "== 7c1e94a2", "want: 0xffffffff", "@@ the guilty change - V_OLD + V_NEW", "next: difftest -seed 7 -llvm 22 -out found")
	if strings.Contains(text, "v_long_listing") || !strings.Contains(render(t, Table, r), "v_long_listing") {
		t.Error("the final code belongs in the whole report alone")
	}
}

func TestACheckOfManyFunctionsSumsUpWhatWasNotJudged(t *testing.T) {
	s := result.Subject{Name: "llvm-22.1.8"}
	for i := range 90 {
		f := result.Function{Location: result.Location{File: "a.ll", Line: i}, Verdict: result.Agrees}
		if reason := [...]string{"", "images", "images", "fp8", "", ""}[i%6]; reason != "" {
			f.Verdict, f.Reason = result.Unsupported, reason
		}
		s.Counts[f.Verdict]++
		s.Functions = append(s.Functions, f)
	}
	text := renderBrief(t, &result.Report{Check: true, Cases: 90, Subjects: []result.Subject{s}}, "")
	wantInOrder(t, text, "90 functions: nothing new fails", "| unsupported | 30 | images |", "| unsupported | 15 | fp8 |")
	if strings.Contains(text, "a.ll") {
		t.Errorf("the functions are listed:\n%s", text)
	}
}
