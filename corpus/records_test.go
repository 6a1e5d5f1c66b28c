package corpus_test

import (
	"bytes"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/difftest/difftest/corpus"
	"github.com/difftest/difftest/harness"
	"github.com/difftest/difftest/internal/llvm"
	"github.com/difftest/difftest/internal/record"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/testenv"
)

func list(t *testing.T, path string) *corpus.Known {
	t.Helper()
	known, err := corpus.ReadKnown(path)
	if err != nil {
		t.Fatal(err)
	}
	return known
}

// owners returns the id of the record that has each example.
func owners(t *testing.T) map[string]string {
	t.Helper()
	ids := map[string]string{}
	for _, r := range list(t, "known.txt").Records() {
		for _, example := range r.Examples {
			ids[example] = r.ID
		}
	}
	return ids
}

func TestEachRecordIsWholeAndEachCaseHasOne(t *testing.T) {
	unclaimed := owners(t)
	for _, file := range regressionCases(t) {
		if unclaimed[file.Name] == "" {
			t.Errorf("no record has the example %s", file.Name)
		}
		delete(unclaimed, file.Name)
	}
	for example, id := range unclaimed {
		t.Errorf("%s has the example %s, which does not exist", id, example)
	}
	for _, r := range list(t, "known.txt").Records() {
		if r.Title == "" || r.Reach == "" || len(r.Patterns) == 0 || len(r.Examples) == 0 {
			t.Errorf("%s lacks its title, reach, patterns or examples", r.ID)
		}
		if r.Reach == result.FromIR && !slices.ContainsFunc(r.Examples, func(name string) bool { return filepath.Ext(name) == ".ll" }) {
			t.Errorf("%s is said to be reached from IR, and has no IR that shows it", r.ID)
		}
	}
}

// miscompilesUnder checks the miscompiles of the newest installed release with a list. Crashes and verifier
// errors are left out: some come from stray memory, and their symptom depends on the heap.
func miscompilesUnder(t *testing.T, known *corpus.Known, foldsOnly bool) *result.Report {
	t.Helper()
	release := slices.Max(testenv.Releases(t))
	tools, err := llvm.Find(t.Context(), strconv.Itoa(release))
	if err != nil {
		t.Fatal(err)
	}
	files := slices.DeleteFunc(regressionCases(t), func(f harness.File) bool {
		return foldsOnly && bytes.HasPrefix(f.Data, []byte("; RUN: llc")) ||
			testenv.Label(f.Data, "expect") != "miscompile" || !testenv.Among(testenv.Label(f.Data, "in"), release)
	})
	config := harness.Config{LLVM: tools, Reduce: true, Records: record.Book{Listed: known.Records()}}
	report, err := harness.Check{Config: config, Files: files}.Run(t.Context())
	if err != nil || len(report.Findings) < len(files)/3 {
		t.Fatalf("%v; too few findings for %d files", err, len(files))
	}
	known.Apply(report)
	return report
}

func TestEachMiscompileIsExplainedByItsOwnRecord(t *testing.T) {
	t.Parallel()
	ids, report := owners(t), miscompilesUnder(t, list(t, "known.txt"), false)
	for _, f := range report.Subjects[0].Functions {
		if f.Finding != ids[f.File] {
			t.Errorf("%s is booked under %s, and is an example of %s", f.File, f.Finding, ids[f.File])
		}
	}
	for _, f := range report.NewFailures() {
		t.Errorf("%s is not known", f.File)
	}
}

// Users' lists hold hashed ids, so a case must get the one that it had.
func TestTheListOfAnEarlierReleaseStillKnowsItsCases(t *testing.T) {
	t.Parallel()
	earlier := list(t, "testdata/known-4eb74cc.txt")
	hadCase := map[string]bool{}
	for _, r := range list(t, "known.txt").Records() {
		hadCase[r.ID] = earlier.Entry(r.ID) != nil
	}
	ids := owners(t)
	for _, f := range miscompilesUnder(t, earlier, true).NewFailures() {
		if hadCase[ids[f.File]] {
			t.Errorf("the list lacks %s (%s) of %s; have the ids changed?", f.ID, f.Title, f.File)
		}
	}
}
