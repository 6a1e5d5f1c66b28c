package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/difftest/difftest/internal/testenv"
)

// TestMain puts the real program on PATH, as difftest.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"difftest": main}) }

// TestScripts runs testdata/script. Each script starts with the files of testdata/cases, has the shipped list in
// $shipped and files of an earlier release in $released, and has two more commands:
//
//	needs 22 FileCheck shared/patches   LLVM releases, tools (as $FileCheck) and reference files (as $patches)
//	exits 2 difftest -n 0               runs a program, which must exit with that code
func TestScripts(t *testing.T) {
	root := testenv.ModuleRoot(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Values["t"] = env.T()
			env.Setenv("released", filepath.Join(root, "cmd/difftest/testdata/released"))
			env.Setenv("shipped", filepath.Join(root, "corpus/known.txt"))
			return os.CopyFS(env.WorkDir, os.DirFS("testdata/cases"))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"needs": needs, "exits": exits},
	})
}

func needs(ts *testscript.TestScript, _ bool, args []string) {
	t := ts.Value("t").(testing.TB)
	for _, arg := range args {
		if major, err := strconv.Atoi(arg); err == nil {
			testenv.LLVM(t, major)
		} else if rel, ok := strings.CutPrefix(arg, "shared/"); ok {
			ts.Setenv(filepath.Base(rel), testenv.Shared(t, rel))
		} else {
			ts.Setenv(arg, testenv.LLVMTool(t, arg))
		}
	}
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := exitCode(ts.Exec(args[1], args[2:]...))
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// exitCode returns the code of a program that has ended, or -1.
func exitCode(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	} else if err != nil {
		return -1
	}
	return 0
}
