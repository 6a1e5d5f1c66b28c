package harness

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/testenv"
)

func readFile(t *testing.T, path string) File {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return File{Name: path, Data: data}
}

// The files are model-labelled: "in" lists the releases that miscompile one, and "absent-in" those that cannot take it.
// All others compile it correctly.
func TestLabelledPrograms(t *testing.T) {
	paths, _ := filepath.Glob("testdata/programs/*.ll")
	if len(paths) == 0 {
		t.Fatal("there are no programs")
	}
	for _, release := range []int{14, prog.NewestRelease} {
		tools := toolchains(t, release)
		for _, path := range paths {
			file := readFile(t, path)
			if testenv.Among(testenv.Label(file.Data, "absent-in"), release) {
				continue
			}
			t.Run(tools[0].Version+"/"+filepath.Base(path), func(t *testing.T) {
				t.Parallel()
				report, err := Check{Config: Config{LLVM: tools}, Files: []File{file}, verdictsOnly: true}.Run(t.Context())
				if err != nil {
					t.Fatal(err)
				}
				counts := report.Subjects[0].Counts
				wrong := testenv.Among(testenv.Label(file.Data, "in"), release)
				if passes := counts[result.Agrees]+counts[result.Licensed] > 0; wrong != (counts[result.Miscompile] > 0) || !wrong && !passes {
					t.Errorf("labelled wrong: %v; got %+v", wrong, report.Subjects[0].Functions)
				}
			})
		}
	}
}

func TestUnusualProgramsAreJudged(t *testing.T) {
	var cpus prog.CPU
	for _, name := range []string{"gfx900", "gfx942", "gfx1100", "gfx1201"} {
		cpu, _ := prog.AllCPUs.Named(name)
		cpus |= cpu
	}
	check := Check{Config: Config{LLVM: toolchains(t, prog.NewestRelease), CPUs: cpus}, Codegen: []string{"O0", "O2"}, Files: []File{readFile(t, "testdata/features.ll")}}
	report, err := check.Run(t.Context())
	if err != nil || len(report.Subjects[0].Functions) == 0 {
		t.Fatalf("nothing was judged: %v", err)
	}
	for _, f := range report.Subjects[0].Functions {
		if f.Verdict != result.Agrees && f.Verdict != result.Licensed {
			t.Errorf("%+v", f)
		}
	}
}
