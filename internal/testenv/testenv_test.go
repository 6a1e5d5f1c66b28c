package testenv

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// recorder notes how a test would have ended.
type recorder struct {
	testing.TB
	ending string
}

func (r *recorder) Skip(args ...any)               { r.ending = "skip: " + fmt.Sprint(args...) }
func (r *recorder) Skipf(string, ...any)           { r.ending = "skip" }
func (r *recorder) Fatalf(format string, a ...any) { r.ending = "fail: " + fmt.Sprintf(format, a...) }

func TestMissingToolSkipsOrFails(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	t.Setenv("DIFFTEST_SHARED", t.TempDir())
	for required, want := range map[string]string{
		"":  "skip: z3 is not on PATH",
		"1": "fail: z3 is not on PATH, and DIFFTEST_REQUIRE_TOOLS=1",
	} {
		t.Setenv("DIFFTEST_REQUIRE_TOOLS", required)
		r := &recorder{TB: t}
		if Tool(r, "z3"); r.ending != want {
			t.Errorf("got %q, want %q", r.ending, want)
		}
		if Shared(r, "cases"); r.ending != "skip" {
			t.Errorf("absent reference material: got %q, want a skip", r.ending)
		}
	}
}

func TestFindsReleasesAndTheirUtilities(t *testing.T) {
	bin, install := t.TempDir(), t.TempDir()
	for _, path := range []string{bin + "/opt-14", bin + "/llc-14", bin + "/FileCheck-14", bin + "/opt-19", bin + "/opt-20", install + "/llc", install + "/FileCheck"} {
		if err := os.WriteFile(path, nil, 0o755); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink(install+"/llc", bin+"/llc-19"); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin)
	if got := Releases(t); !slices.Equal(got, []int{14, 19}) {
		t.Errorf("releases: got %v", got)
	}
	want, _ := filepath.EvalSymlinks(install + "/FileCheck")
	if got := LLVMTool(t, "FileCheck"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
