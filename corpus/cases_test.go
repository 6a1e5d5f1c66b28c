package corpus_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/difftest/difftest/harness"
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
