// Package testenv finds the optional tools and files that tests use.
//
// A test that lacks a tool is skipped, with a message that names the tool. With
// DIFFTEST_REQUIRE_TOOLS=1, as in CI, it fails instead.
package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// The LLVM releases that the tests know.
const (
	OldestRelease = 11
	NewestRelease = 22
)

// Tool returns the path of the named program on PATH.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		missing(t, name+" is not on PATH")
	}
	return path
}

// LLVM returns the paths of one release's opt and llc.
func LLVM(t testing.TB, major int) (opt, llc string) {
	t.Helper()
	return Tool(t, versioned("opt", major)), Tool(t, versioned("llc", major))
}

// Releases returns the installed LLVM releases, oldest first. There is at least one.
func Releases(t testing.TB) []int {
	t.Helper()
	var majors []int
	for major := OldestRelease; major <= NewestRelease; major++ {
		if onPath(versioned("opt", major)) && onPath(versioned("llc", major)) {
			majors = append(majors, major)
		}
	}
	if len(majors) == 0 {
		missing(t, fmt.Sprintf("no opt-N and llc-N from %d to %d is on PATH", OldestRelease, NewestRelease))
	}
	return majors
}

// LLVMTool returns the newest installed copy of an LLVM utility such as FileCheck or llvm-reduce.
func LLVMTool(t testing.TB, name string) string {
	t.Helper()
	for major := NewestRelease; major >= OldestRelease; major-- {
		if path, err := exec.LookPath(versioned(name, major)); err == nil {
			return path
		}
		if path, err := besideLLC(name, major); err == nil {
			return path
		}
	}
	return Tool(t, name)
}

// Shared returns the path of rel in the folder of reference material: $DIFFTEST_SHARED, or ../shared next to the
// module. That folder is not part of the project, so its absence is never more than a skip.
func Shared(t testing.TB, rel string) string {
	t.Helper()
	dir := os.Getenv("DIFFTEST_SHARED")
	if dir == "" {
		dir = filepath.Join(ModuleRoot(t), "..", "shared")
	}
	path := filepath.Join(dir, rel)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("shared/%s is absent (DIFFTEST_SHARED names the folder)", rel)
	}
	return path
}

// ModuleRoot returns the folder that holds go.mod.
func ModuleRoot(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			t.Fatal("no go.mod above the working directory")
		}
		dir = parent
	}
}

func besideLLC(name string, major int) (string, error) {
	llc, err := exec.LookPath(versioned("llc", major))
	if err != nil {
		return "", err
	}
	if llc, err = filepath.EvalSymlinks(llc); err != nil {
		return "", err
	}
	return exec.LookPath(filepath.Join(filepath.Dir(llc), name))
}

func versioned(name string, major int) string { return fmt.Sprintf("%s-%d", name, major) }

func onPath(name string) bool {
	_, err := exec.LookPath(name)
	return err == nil
}

func missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("DIFFTEST_REQUIRE_TOOLS") == "1" {
		t.Fatalf("%s, and DIFFTEST_REQUIRE_TOOLS=1", what)
	} else {
		t.Skip(what)
	}
}

// Exhaustive skips a test that takes long, unless `make exhaustive` runs it.
func Exhaustive(t testing.TB) {
	t.Helper()
	if os.Getenv("DIFFTEST_EXHAUSTIVE") != "1" {
		t.Skip("it takes long; `make exhaustive` runs it")
	}
}
