package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/testenv"
)

// workshop is a folder to run programs in.
type workshop struct {
	*testing.T
	dir string
}

func (w workshop) write(name, text string) {
	w.Helper()
	if err := os.WriteFile(filepath.Join(w.dir, name), []byte(text), 0o666); err != nil {
		w.Fatal(err)
	}
}

// run returns the standard output of a program that must exit with that code.
func (w workshop) run(code int, program string, args ...string) string {
	w.Helper()
	cmd := exec.CommandContext(w.Context(), program, args...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = w.dir, &stderr
	// A hook's environment would point git at the project's own repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "GIT_") })
	cmd.Env = append(cmd.Env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	out, err := cmd.Output()
	if exitCode(err) != code {
		w.Fatalf("%s %q: %v, want exit code %d\n%s%s", program, args, err, code, out, &stderr)
	}
	return string(out)
}

// findings checks a file that must fail, and returns the findings by the function that shows them.
func (w workshop) findings(args ...string) map[string]result.Finding {
	w.Helper()
	var report result.Report
	if err := json.Unmarshal([]byte(w.run(1, "difftest", append([]string{"check", "-format=json"}, args...)...)), &report); err != nil {
		w.Fatal(err)
	}
	byFunction := map[string]result.Finding{}
	for _, f := range report.Findings {
		byFunction[f.Function] = f
	}
	return byFunction
}

// Each function has a bug of its own. That of @rcp is the smaller, so a reducer that takes any failure would keep it.
const twoBugs = `target triple = "amdgcn--"
declare float @llvm.amdgcn.rcp.f32(float)
declare float @llvm.amdgcn.fmul.legacy(float, float)

define float @legacy(float %x) {
  %negated = fneg float %x
  %product = call float @llvm.amdgcn.fmul.legacy(float %negated, float 3.0)
  ret float %product
}

define float @rcp() {
  %r = call float @llvm.amdgcn.rcp.f32(float 0x3800000000000000)
  ret float %r
}
`

func TestLLVMReduceKeepsTheMatchedFinding(t *testing.T) {
	t.Parallel()
	testenv.LLVM(t, 22)
	llvmReduce, w := testenv.LLVMTool(t, "llvm-reduce"), workshop{t, t.TempDir()}
	w.write("two.ll", twoBugs)
	id := w.findings("two.ll", "-llvm=22", "-out=out")["legacy"].ID
	scripts, err := filepath.Glob(filepath.Join(w.dir, "out", "findings", id+"*", "interesting.sh"))
	if err != nil || len(scripts) != 1 {
		t.Fatalf("scripts for %q: %v, %v", id, scripts, err)
	}
	// As it comes out of a workflow's artifact, and as its comment says to run it.
	script, err := os.ReadFile(scripts[0])
	usage := regexp.MustCompile(`llvm-reduce (--test\S+) (--test\S+) original.ll`).FindStringSubmatch(string(script))
	if err != nil || usage == nil {
		t.Fatalf("%v in\n%s", err, script)
	}
	w.write("interesting.sh", string(script))
	// A few of its passes are enough, and each step runs opt several times.
	w.run(0, llvmReduce, usage[1], usage[2], "--delta-passes=functions,instructions,operands-to-args", "--max-pass-iterations=1", "-o", "small.ll", "two.ll")
	small, err := os.ReadFile(filepath.Join(w.dir, "small.ll"))
	if err != nil || strings.Contains(string(small), "@rcp") || !strings.Contains(string(small), "call float @llvm.amdgcn.fmul.legacy") {
		t.Fatalf("%v in\n%s", err, small)
	}
	if left := w.findings("small.ll", "-llvm=22"); len(left) != 1 || left["legacy"].ID != id {
		t.Errorf("want finding %s alone, got %+v", id, left)
	}
	if reduced := w.run(0, "difftest", "reduce", "two.ll", "-llvm=22", "-match="+w.findings("two.ll", "-llvm=22")["rcp"].ID); !strings.Contains(reduced, "@rcp") {
		t.Errorf("reduce -match chose\n%s", reduced)
	}
}

// LLVM 21 is the first to drop this infinity.
const infiniteMedian = `declare float @llvm.amdgcn.fmed3.f32(float, float, float)
define float @f(float %x) {
  %r = call float @llvm.amdgcn.fmed3.f32(float %x, float 2.0, float 0xFFF0000000000000)
  ret float %r
}
`

func TestGitBisectFindsTheFirstBadRelease(t *testing.T) {
	t.Parallel()
	testenv.LLVM(t, 14)
	testenv.LLVM(t, 22)
	git, w := testenv.Tool(t, "git"), workshop{t, t.TempDir()}
	w.write("case.ll", infiniteMedian)
	w.run(0, git, "init", "-q")
	// Each commit points ./opt at a release. The one that bisection tries first does not build: it has no tool.
	commit := func(subject, opt string) {
		link := filepath.Join(w.dir, "opt")
		if err := os.RemoveAll(link); err != nil {
			t.Fatal(err)
		}
		if err := os.Symlink(opt, link); err != nil {
			t.Fatal(err)
		}
		w.run(0, git, "add", "opt")
		w.run(0, git, "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-q", "--allow-empty", "-m", subject)
	}
	releases := testenv.Releases(t)
	oldest, _ := testenv.LLVM(t, releases[0])
	commit("start", oldest)
	commit("good", oldest)
	for range len(releases) + 2 {
		commit("broken", "nowhere")
	}
	for _, major := range releases {
		opt, _ := testenv.LLVM(t, major)
		commit("LLVM "+strconv.Itoa(major), opt)
	}
	id := w.findings("case.ll", "-opt=./opt")["f"].ID
	w.run(0, git, "bisect", "start", "HEAD", strings.TrimSpace(w.run(0, git, "rev-list", "--max-parents=0", "HEAD")))
	w.run(0, git, "bisect", "run", "difftest", "check", "case.ll", "-opt=./opt", "-exit=bisect", "-match="+id)

	want := "LLVM " + strconv.Itoa(releases[slices.IndexFunc(releases, func(major int) bool { return major >= 21 })])
	got, log := strings.TrimSpace(w.run(0, git, "log", "-1", "--format=%s", "refs/bisect/bad")), w.run(0, git, "bisect", "log")
	if got != want || !strings.Contains(log, "git bisect skip") {
		t.Errorf("the first bad commit is %q, want %q after a skip:\n%s", got, want, log)
	}
}
