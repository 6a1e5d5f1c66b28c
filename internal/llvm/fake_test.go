package llvm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/syntax"
)

// script writes a program that says it is that LLVM version, and otherwise runs body.
func script(t *testing.T, path, version, body string) string {
	t.Helper()
	text := fmt.Sprintf("#!/bin/sh\nif [ \"$1\" = --version ]; then echo 'LLVM version %s'; exit; fi\n%s\n", version, body)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

const guiltyConstant = 777777

// fakeOpt returns an opt that prints its input, unless that holds guiltyConstant: then it runs fault.
func fakeOpt(t *testing.T, fault string) *Toolchain {
	body := fmt.Sprintf("in=$(cat)\ncase $in in *%d*) %s;; *) printf '%%s\\n' \"$in\";; esac", guiltyConstant, fault)
	return &Toolchain{Opt: script(t, filepath.Join(t.TempDir(), "opt"), "22.1.0", body), Major: 22, Timeout: DefaultTimeout}
}

func parse(t *testing.T, name, text string) *prog.Func {
	t.Helper()
	file, err := syntax.Read(name, []byte(text), syntax.Options{})
	if err != nil || len(file.Funcs()) != 1 {
		t.Fatalf("%v %+v in\n%s", err, file, text)
	}
	return file.Funcs()[0]
}

// adders returns n IR cases, each of which adds its index to a parameter. The guilty ones add guiltyConstant.
func adders(t *testing.T, n int, guilty ...int) []*prog.Func {
	cases := make([]*prog.Func, n)
	for i := range cases {
		cases[i] = adder(t, i)
	}
	for _, i := range guilty {
		cases[i] = adder(t, guiltyConstant)
	}
	return cases
}

func adder(t *testing.T, k int) *prog.Func {
	return parse(t, "f.ll", fmt.Sprintf("declare void @use(i32)\ndefine void @f(i32 %%x) {\n %%y = add i32 %%x, %d\n call void @use(i32 %%y)\n ret void\n}\n", k))
}

func observed(f *prog.Func) uint64 {
	var flow prog.Flow
	flow.Analyze(f)
	return flow.Observed
}

func TestAFaultCostsOnlyTheGuiltyCase(t *testing.T) {
	for _, test := range []struct {
		name, fault string
		status      Status
		reason      string
	}{
		{"signal", "kill -SEGV $$", Crashed, "segmentation fault"},
		{"fatal error", "echo 'LLVM ERROR: out of luck' >&2; exit 1", Crashed, "out of luck"},
		{"silent exit", "exit 7", Crashed, "exit status 7"},
		{"hang", "sleep 60", TimedOut, "does not finish"},
		{"flood", "yes", Crashed, "floods"},
		{"flood of errors", "yes >&2", Crashed, "floods"},
		{"garbage", "echo '}{ what'", Unreadable, "cannot be read"},
		{"no output", "true", Unreadable, "missing"},
		{"refusal", "echo 'opt: <stdin>:1:1: error: expected type' >&2; exit 1", Rejected, "expected type"},
		{"broken input", "echo 'opt: input module is broken!' >&2; exit 1", Rejected, "broken"},
		{"broken output", "printf 'PHI is odd\\nLLVM ERROR: Broken module found' >&2; exit 1", Invalid, "PHI is odd"},
		{"unknown processor", "echo \"'x' is not a recognized processor\" >&2; echo \"$in\"", Rejected, "not a recognized"},
	} {
		t.Run(test.name, func(t *testing.T) {
			tools, cases := fakeOpt(t, test.fault), adders(t, 150, 101)
			if test.status == TimedOut {
				tools.Timeout = 2 * time.Second
			}
			results, err := tools.RunPacked(t.Context(), cases, new(prog.Arena))
			if err != nil {
				t.Fatal(err)
			}
			for i, r := range results {
				if i == 101 && (r.Status != test.status || !strings.Contains(r.Reason, test.reason)) {
					t.Errorf("the guilty case has status %d for %q, want %d for %q", r.Status, r.Reason, test.status, test.reason)
				}
				if i != 101 && (r.Status != Done || observed(r.After) != observed(cases[i])) {
					t.Errorf("innocent case %d did not come back as it went: %+v", i, r)
				}
			}
			if test.status != TimedOut && tools.Runs() > 20 {
				t.Errorf("%d runs for one guilty case", tools.Runs())
			}
		})
	}
}

func TestALoopThatNamesItsFunctionTakesFewRuns(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has a limit on processor time")
	}
	tools := fakeOpt(t, fmt.Sprintf(`name=$(echo "$in" | awk -F'[@(]' '/^define/ { name = $2 } /%d/ { print name; exit }')
trap 'echo "Running pass P on function \"$name\"" >&2; exit 1' ABRT
while :; do :; done`, guiltyConstant))
	results, err := tools.RunPacked(t.Context(), adders(t, 300, 200), new(prog.Arena))
	if err != nil {
		t.Fatal(err)
	}
	for i, r := range results {
		if i == 200 && r.Status != TimedOut || i != 200 && r.Status != Done {
			t.Errorf("case %d has status %d", i, r.Status)
		}
	}
	if tools.Runs() > 7 {
		t.Errorf("%d runs", tools.Runs())
	}
}

func TestACrashInTheAllocatorIsBlamedOnlyOnACaseThatHasItAlone(t *testing.T) {
	const crash = `printf "Running pass 'Free MachineFunction' on function '@fn%d'\n" "$at" >&2; kill -SEGV $$`
	for fault, want := range map[string]Status{
		`at=$(echo "$in" | grep -c ^define); at=$((at - 1)); ` + crash:       Crashed,
		`at=1; case $in in *fn1*) ` + crash + `;; esac; printf '%s\n' "$in"`: Done,
	} {
		results, err := fakeOpt(t, fault).Run(t.Context(), adders(t, 2, 1))
		if err != nil || results[0].Status != Done || results[1].Status != want {
			t.Errorf("%s: got %+v and %v, want status %d", fault, results, err, want)
		}
	}
}

func TestAToolThatAlwaysFailsIsGivenUp(t *testing.T) {
	tools, cases := fakeOpt(t, "exit 7"), make([]*prog.Func, 2000)
	guilty := adder(t, guiltyConstant)
	for i := range cases {
		cases[i] = guilty
	}
	results, err := tools.RunPacked(t.Context(), cases, new(prog.Arena))
	if err != nil {
		t.Fatal(err)
	}
	for i, r := range results {
		if r.Status != Crashed && r.Status != NotRun {
			t.Fatalf("case %d has status %d", i, r.Status)
		}
	}
	if tools.Runs() > 3*fullPatience {
		t.Errorf("%d runs", tools.Runs())
	}
}

func TestFirstFailure(t *testing.T) {
	tools := fakeOpt(t, "kill -SEGV $$")
	if i, r, err := tools.FirstFailure(t.Context(), adders(t, 40, 13, 30)); i != 13 || r.Status != Crashed || err != nil {
		t.Errorf("got case %d, %+v, %v; want the crash of case 13", i, r, err)
	}
	if i, _, err := tools.FirstFailure(t.Context(), adders(t, 40)); i != -1 || err != nil {
		t.Errorf("got case %d, %v; want none", i, err)
	}
}

func TestTheEndOfTheContextIsNoVerdict(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if results, err := fakeOpt(t, "sleep 60").Run(ctx, adders(t, 1, 0)); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %+v, %v", results, err)
	}
}

func TestFind(t *testing.T) {
	root := t.TempDir()
	for path, version := range map[string]string{
		"path/opt-14": "14.0.6", "path/llc-14": "14.0.6", "path/opt": "23.0.0git", "path/llc": "23.0.0git",
		"path/llc-15": "15.0.1", "build/bin/opt": "21.1.0", "build/bin/llc": "21.1.0",
		"mixed/opt": "20.1.0", "mixed/llc": "21.1.0", "old/llc": "9.0.0", "other/llc": "unknown",
	} {
		script(t, filepath.Join(root, path), version, "")
	}
	t.Setenv("PATH", filepath.Join(root, "path"))
	t.Chdir(root)
	for spec, want := range map[string]string{
		"14": "14.0.6", "23": "23.0.0git", "all": "14.0.6 23.0.0git", "build": "21.1.0", "build/bin": "21.1.0",
		"15": "error: not both on PATH", "nowhere": "error: nor a folder", "build/bin/llc": "error: -opt or -llc",
		".": "error: no opt or llc", "mixed": "error: is LLVM 20.1.0, but", "old": "error: too old", "other": "error: not an LLVM tool",
	} {
		found, err := Find(t.Context(), spec)
		if problem, wantError := strings.CutPrefix(want, "error: "); wantError {
			if _, isToolError := errors.AsType[*ToolError](err); !isToolError || !strings.Contains(err.Error(), problem) {
				t.Errorf("%s: got %v, want %s", spec, err, want)
			}
			continue
		}
		var versions []string
		for _, tools := range found {
			versions = append(versions, tools.Version)
		}
		if got := strings.Join(versions, " "); got != want {
			t.Errorf("%s: got %q, %v, want %s", spec, got, err, want)
		}
	}

	builds, err := FromTools(t.Context(), []string{"opt-14"}, []string{"llc-15", "llc-14"})
	if err != nil || len(builds) != 2 || builds[0].LLC == "" || builds[0].Major != 14 || builds[1].Opt != "" {
		t.Errorf("an opt and an llc of one version should make one build: %+v, %v", builds, err)
	}
}

func TestHowAFailedBuildIsRead(t *testing.T) {
	const bad = `echo '*** Bad machine code: x ***'; echo '- function: f'`
	for _, c := range []struct {
		says, pass string
		status     Status
	}{
		{`echo 'LLVM ERROR: Cannot select: t1'`, "", Rejected},
		{`echo 'LLVM ERROR: unable to allocate function argument #1'`, "", Rejected},
		{`echo 'unhandled opcode'; echo 'UNREACHABLE executed at x.cpp:1!'`, "", Crashed},
		{`echo '# After Machine CSE'; yes 'a long dump' | head -n 4000; ` + bad, "Machine CSE", Invalid},
	} {
		tools := &Toolchain{LLC: script(t, filepath.Join(t.TempDir(), "llc"), "22.1.0", "("+c.says+") >&2; exit 134"), Major: 22, Timeout: DefaultTimeout}
		built, err := tools.Compile(t.Context(), syntax.Build{Codegen: "O2", CPU: "gfx900"}, nil)
		if pass := RefusedPass(built.Message); err != nil || built.Status != c.status || pass != c.pass {
			t.Errorf("%s: got status %d in pass %q, and %v", c.says, built.Status, pass, err)
		}
	}
}
