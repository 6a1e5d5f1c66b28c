package corpus_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/difftest/difftest/corpus"
	"github.com/difftest/difftest/harness"
	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/testenv"
)

func regressionCases(t *testing.T) []harness.File {
	t.Helper()
	paths, err := filepath.Glob("cases/*")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	var files []harness.File
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, harness.File{Name: path, Data: data})
	}
	return files
}

func header(file harness.File, key string) string {
	if m := regexp.MustCompile(`(?m)^[;#] ` + key + `: (.*)$`).FindSubmatch(file.Data); m != nil {
		return string(m[1])
	}
	return ""
}

// among reports whether a list such as "11-17, 22" has the release.
func among(list string, release int) bool {
	return slices.ContainsFunc(strings.Split(list, ", "), func(span string) bool {
		first, last, isRange := strings.Cut(span, "-")
		if !isRange {
			last = first
		}
		low, _ := strconv.Atoi(first)
		high, _ := strconv.Atoi(last)
		return low <= release && release <= high
	})
}

func TestEachCaseFailsOnItsReleasesAndNoOther(t *testing.T) {
	files := regressionCases(t)
	for _, release := range testenv.Releases(t) {
		t.Run(strconv.Itoa(release), func(t *testing.T) {
			t.Parallel()
			tools, err := llvm.Find(t.Context(), strconv.Itoa(release))
			if err != nil {
				t.Fatal(err)
			}
			report, err := harness.Check{Config: harness.Config{LLVM: tools}, Files: files}.Run(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			verdicts := map[string]result.Verdict{}
			for _, f := range report.Subjects[0].Functions {
				verdicts[f.File] = f.Verdict
			}
			for _, file := range files {
				got, judged := verdicts[file.Name]
				switch {
				case !judged:
					t.Errorf("%s has no verdict", file.Name)
				case among(header(file, "in"), release):
					if want := header(file, "expect"); !slices.Contains(strings.Split(want, "|"), got.String()) {
						t.Errorf("%s is %v, want %s", file.Name, got, want)
					}
				case got.Fails(false) || !got.Judged() && !among(header(file, "absent-in"), release):
					t.Errorf("%s is %v, and should pass", file.Name, got)
				}
			}
		})
	}
}

func TestTheManualListsEachCase(t *testing.T) {
	page, err := os.ReadFile("../docs/findings.md")
	if err != nil {
		t.Fatal(err)
	}
	files := regressionCases(t)
	for _, file := range files {
		name := filepath.Base(file.Name)
		row := fmt.Sprintf("| [%s](../corpus/cases/%s) | %s | %s | %s |", name, name,
			strings.ReplaceAll(header(file, "expect"), "|", ", "), header(file, "in"), strings.ReplaceAll(header(file, "why"), "|", `\|`))
		if header(file, "why") == "" || !strings.Contains(string(page), row) {
			t.Errorf("docs/findings.md lacks the row\n%s", row)
		}
	}
	if rows := strings.Count(string(page), "](../corpus/cases/"); rows != len(files) {
		t.Errorf("docs/findings.md has %d rows for %d cases", rows, len(files))
	}
}

func TestTheShippedListKnowsAFinding(t *testing.T) {
	known, err := corpus.ReadKnown("known.txt")
	if err != nil {
		t.Fatal(err)
	}
	tools, err := llvm.Find(t.Context(), strconv.Itoa(slices.Max(testenv.Releases(t))))
	if err != nil {
		t.Fatal(err)
	}
	files := slices.DeleteFunc(regressionCases(t), func(f harness.File) bool { return !strings.Contains(f.Name, "or_all_ones.") })
	report, err := harness.Check{Config: harness.Config{LLVM: tools, Reduce: true}, Files: files}.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if known.Apply(report); len(report.Findings) != 1 || !report.Findings[0].Known {
		t.Errorf("the list does not cover %+v; have the ids changed?", report.Findings)
	}
}
