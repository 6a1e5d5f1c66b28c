package reports

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/difftest/difftest/internal/result"
)

func TestTableTellsTheWholeStory(t *testing.T) {
	text := render(t, Table, sample())
	wantInOrder(t, text, "seed 7",
		"| engine | all | 1000 | 690 | 300 | 8 | 0 | 2 | 30.8% |", "| | salu | 600 | 300 | 300 |",
		"| never-fired | 0 |", "| or-all-ones | 12 |", "no such processor",
		"| S_OR_B32 | 0 of 100 | 25 of 100, 3 failing |", "New in llvm-18.1.0, against llvm-17.1.0: 7c1e94a2.",
		"Gone in llvm-22.1.0, against llvm-18.1.0: 5ca1ab1e.",
		"Our engine folds and it does not: S_XNOR_B32 (12)", "It folds and our engine does not: S_OR_B32 (15)", "Never rewritten: S_XNOR_B32 (50)",
		"New findings", "| 7c1e94a2 | miscompile | 20 | 17 unchanged, 18/22 miscompile | mir |", "17-18 not hit, 22 crash",
		"Known findings", "17-18 miscompile, 22 unchanged", "Known but gone", "deadbeef", "Licensed and disputed", "| 17-18/22 | | snan |",
		"== 7c1e94a2 miscompile: or becomes a copy", "- %2:sreg_32 = S_OR_B32", "+ %2:sreg_32 = COPY %0",
		"inputs: $sgpr0=0x00000000", "mode: ieee", "lane: 3", "want: 0xffffffff", "got: 0x00000000",
		"| COPY %0 | <- first difference |", "rerun: difftest -seed 7", "== 00c0ffee crash", "| Stack dump:",
		"not run on a GPU", "2 new findings, 1 known, 1 known but gone")
	if n := strings.Count(text, "\n== "); n != 2 {
		t.Errorf("%d explanations, want one for each new cause", n)
	}
}

func TestHitOutsideItsListedReleasesIsNew(t *testing.T) {
	r := sample()
	r.Findings[4].Known = false
	wantInOrder(t, render(t, Table, r), "New findings", "5ca1ab1e is known for 11-18 only, and new in llvm-18.1.0.", "3 new findings, 1 known")
}

func TestStrictFailsLicensedFindings(t *testing.T) {
	r := sample()
	r.Strict = true
	wantInOrder(t, render(t, Table, r), "== 11111111 licensed", "licence: snan", "3 new findings")
}

func TestEngineDoesNotCoverForAnIdleLLVM(t *testing.T) {
	r := sample()
	r.Findings, r.Subjects[3].Counts = nil, result.Counts{result.Unsupported: 1000}
	for _, format := range []Format{Table, JUnit, Markdown, HTML} {
		wantInOrder(t, render(t, format, r), "nothing could be judged under llvm-22.1.0")
	}
}

func TestCheckListsFunctions(t *testing.T) {
	r := &result.Report{Check: true, Cases: 2, Subjects: []result.Subject{{
		Name: "llvm-22.1.8", Counts: result.Counts{result.Agrees: 1, result.Unsupported: 1},
		Functions: []result.Function{
			{Location: result.Location{File: "a.ll", Line: 9, Function: "loop"}, Verdict: result.Unsupported, Reason: "control flow"},
			{Location: result.Location{File: "a.ll", Line: 2, Function: "f"}, Verdict: result.Agrees},
		},
	}}}
	text := render(t, Table, r)
	wantInOrder(t, text, "a.ll:2: f", "agrees", "a.ll:9: loop", "unsupported | control flow", "2 functions: nothing new fails")
	if strings.Contains(text, "seed") {
		t.Errorf("a check has no seed:\n%s", text)
	}
}

func TestEqualNeighboursMerge(t *testing.T) {
	for _, c := range []struct {
		releases []int
		want     string
	}{
		{[]int{11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22}, "11-17 miscompile, 18-22 unchanged"},
		{[]int{22, 14, 11, 12}, "11-12/14 miscompile, 22 unchanged"},
		{[]int{17, 22, 22}, "17 miscompile, build1/build2 unchanged"},
	} {
		var r result.Report
		for i, release := range c.releases {
			r.Subjects = append(r.Subjects, result.Subject{Name: fmt.Sprint("build", i), Release: release})
		}
		got := byRelease(&r, func(s *result.Subject) string {
			return map[bool]string{true: "miscompile", false: "unchanged"}[s.Release <= 17]
		})
		if got != c.want {
			t.Errorf("%v: got %q, want %q", c.releases, got, c.want)
		}
	}
}

func TestLongExplanationKeepsTheChangeAndTheFirstDifference(t *testing.T) {
	f := sample().Findings[0]
	filler := strings.Repeat("filler\n", 5000)
	f.Before, f.After = filler+"old\n"+filler, filler+"new\n"+filler
	f.Values = append(make([]result.Value, 5000), result.Value{Name: "%culprit", First: true})
	var out strings.Builder
	if err := Explain(&out, &f, Options{}); err != nil {
		t.Fatal(err)
	}
	wantInOrder(t, out.String(), "@@ line 4998", "-old +new", "%culprit", "4901 more values")
	if lines := strings.Count(out.String(), "\n"); lines > 200 {
		t.Errorf("%d lines", lines)
	}
}

func TestOnlyOurColoursReachTheTerminal(t *testing.T) {
	ours := regexp.MustCompile("\x1b\\[[0-9;]+m")
	for _, options := range []Options{{}, {Color: true}, {Brief: true, Out: hostileText}} {
		for _, check := range []bool{false, true} {
			var out strings.Builder
			if err := errors.Join(Write(&out, Table, hostile(check), options), WriteTable(&out, []string{hostileText}, [][]string{{hostileText}})); err != nil {
				t.Fatal(err)
			}
			if ours.MatchString(out.String()) != options.Color {
				t.Errorf("colour does not follow %+v", options)
			}
			text := ours.ReplaceAllString(out.String(), "")
			if i := strings.IndexFunc(text, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }); i >= 0 {
				t.Errorf("raw control character: %.40q", text[i:])
			}
			if strings.Contains(text, "\n# injected") {
				t.Error("a user's text began a line of its own")
			}
		}
	}
}

func TestJSONLosesNothing(t *testing.T) {
	var back result.Report
	want := hostile(false)
	if err := json.Unmarshal([]byte(render(t, JSON, want)), &back); err != nil || back.Findings[0].Before != want.Findings[0].Before {
		t.Errorf("%v: %+v", err, back.Findings)
	}
}

func TestJUnitHasACasePerFamilyAndSubject(t *testing.T) {
	parse := func(r *result.Report) (all junitSuites) {
		if err := xml.Unmarshal([]byte(render(t, JUnit, r)), &all); err != nil {
			t.Fatal(err)
		}
		return all
	}
	all := parse(sample())
	var failed []string
	for _, suite := range all.Suites {
		for _, c := range suite.Cases {
			if c.Failure != nil {
				failed = append(failed, c.Class+" "+c.Name+": "+c.Failure.Message)
			}
		}
	}
	want := "llvm-18.1.0 salu: 1 new finding: 7c1e94a2; llvm-22.1.0 salu: 2 new findings: 7c1e94a2, 00c0ffee"
	if got := strings.Join(failed, "; "); got != want || all.Tests != 8 || all.Failures != 2 {
		t.Errorf("%+v: %s", all.junitTotals, got)
	}
	if all := parse(hostile(false)); all.Tests != 8 || !strings.Contains(all.Suites[3].Cases[1].Failure.Text, "<script>") {
		t.Errorf("hostile text changed the structure: %+v", all)
	}
	nothing := &result.Report{Subjects: []result.Subject{{Name: "engine", Counts: result.Counts{result.Unsupported: 5}}}}
	if all := parse(nothing); all.Errors != 1 || all.Suites[0].Skipped != 1 {
		t.Errorf("a run that judged nothing must not be green: %+v", all.junitTotals)
	}
}

func TestMarkdownRendersTextAsText(t *testing.T) {
	toHTML := func(r *result.Report) string {
		var out strings.Builder
		renderer := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
		if err := renderer.Convert([]byte(render(t, Markdown, r)), &out); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	wantInOrder(t, toHTML(sample()), "<h1>difftest: 2 new findings", "seed 7", "<h2>New findings</h2> <table>", "<td>7c1e94a2</td>",
		"Known findings", "Known but gone", "Verdicts", `<code class="language-diff">`, "first difference")
	for _, check := range []bool{false, true} {
		page := toHTML(hostile(check))
		if tag := regexp.MustCompile(`<(script|img|a |em>|h1>injected|code>c<)`).FindString(page); tag != "" {
			t.Errorf("a user's text became %s", tag)
		}
		wantInOrder(t, page, "<td>7c1e94a2&lt;/td&gt;", "| x | *a* [l](javascript:1) ![i](x) `c`</td>")
	}
}

func TestMarkdownStaysUnderGitHubsLimit(t *testing.T) {
	r := sample()
	f := r.Findings[0]
	f.Before = strings.Repeat(strings.Repeat("x", 300)+"\n", 30)
	for i := range 2000 {
		f.ID = fmt.Sprintf("%08x", i)
		r.Findings = append(r.Findings, f)
	}
	text := render(t, Markdown, r)
	if len(text) >= 1<<20 {
		t.Errorf("%d bytes", len(text))
	}
	wantInOrder(t, text, "2002 new findings", "more rows", "## Verdicts", "Left out to stay under 1 MiB")
}

func TestWriteFile(t *testing.T) {
	dir := t.TempDir()
	for name, start := range map[string]string{"r.txt": "seed 7", "r.json": "{", "r.xml": "<?xml", "r.md": "# difftest", "new/r.HTML": "<!DOCTYPE html>"} {
		path := filepath.Join(dir, name)
		if err := errors.Join(CheckFile(path), WriteFile(path, sample())); err != nil {
			t.Fatal(err)
		}
		if text, _ := os.ReadFile(path); !strings.HasPrefix(string(text), start) {
			t.Errorf("%s starts with %.20q", name, text)
		}
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 5 {
		t.Errorf("temporary files are left: %v", entries)
	}
	for path, want := range map[string]string{"r.pdf": "cannot tell the format", "r.txt/r.json": "not a directory"} {
		if err := CheckFile(filepath.Join(dir, path)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestWriteErrorsAreReported(t *testing.T) {
	for _, format := range []Format{Table, JSON, JUnit, Markdown, HTML} {
		if err := Write(fullDisk{}, format, sample(), Options{}); !errors.Is(err, syscall.ENOSPC) {
			t.Errorf("%s: got %v", format, err)
		}
	}
}
