package harness

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/testenv"
)

// regressionCases returns the examples of the shipped records.
func regressionCases(t *testing.T) (files []File) {
	t.Helper()
	paths, err := filepath.Glob("../corpus/cases/*")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, path := range paths {
		files = append(files, readFile(t, path))
	}
	return files
}

// A whole program takes a hundred times as long as a fold, so it is tried where its verdict changes. The miscompiles of the
// newest release are left to corpus's TestEachMiscompileIsExplainedByItsOwnRecord.
func TestEachCaseFailsOnItsReleasesAndNoOther(t *testing.T) {
	replayCases(t, func(file File, release int) bool {
		bad := func(release int) bool { return testenv.Among(testenv.Label(file.Data, "in"), release) }
		isWhole := bytes.HasPrefix(file.Data, []byte("; RUN: llc"))
		if isWhole && testenv.Label(file.Data, "expect") == "timeout" && bad(release) { // It takes a minute to be sure of.
			return false
		}
		if isWhole && release == prog.NewestRelease {
			return !bad(release) || testenv.Label(file.Data, "expect") != "miscompile"
		}
		return !isWhole || bad(release) != bad(release+1)
	})
}

func TestExhaustiveEachCaseOnEachRelease(t *testing.T) {
	testenv.Exhaustive(t)
	replayCases(t, func(File, int) bool { return true })
}

func replayCases(t *testing.T, wanted func(file File, release int) bool) {
	t.Helper()
	for _, release := range testenv.Releases(t) {
		files := slices.DeleteFunc(regressionCases(t), func(file File) bool { return !wanted(file, release) })
		t.Run(strconv.Itoa(release), func(t *testing.T) {
			t.Parallel()
			tools, err := llvm.Find(t.Context(), strconv.Itoa(release))
			if err != nil {
				t.Fatal(err)
			}
			together := verdictsOn(t, tools, files...)
			for _, file := range files {
				if mislabelled(file, release, together) == "" {
					continue
				}
				// Some of these bugs read stray memory, which neighbours in one process can change. A label is for the file alone.
				if problem := mislabelled(file, release, verdictsOn(t, tools, file)); problem != "" {
					t.Errorf("%s %s", file.Name, problem)
				}
			}
		})
	}
}

// verdictsOn checks the files in one run, and returns a verdict for each name.
func verdictsOn(t *testing.T, tools []*llvm.Toolchain, files ...File) map[string]result.Verdict {
	t.Helper()
	report, err := Check{Config: Config{LLVM: tools}, Files: files, verdictsOnly: true}.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	verdicts := map[string]result.Verdict{}
	for _, f := range report.Subjects[0].Functions {
		verdicts[f.File] = f.Verdict
	}
	return verdicts
}

// mislabelled says how a file's verdict differs from its headers, if it does.
func mislabelled(file File, release int, verdicts map[string]result.Verdict) string {
	got, judged := verdicts[file.Name]
	switch {
	case !judged:
		return "has no verdict"
	case testenv.Among(testenv.Label(file.Data, "in"), release):
		if want := testenv.Label(file.Data, "expect"); !slices.Contains(strings.Split(want, "|"), got.String()) {
			return fmt.Sprintf("is %v, want %s", got, want)
		}
	case got.Fails(false) || !got.Judged() && !testenv.Among(testenv.Label(file.Data, "absent-in"), release):
		return fmt.Sprintf("is %v, and should pass", got)
	}
	return ""
}
