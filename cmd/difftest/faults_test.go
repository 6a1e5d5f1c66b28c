package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/difftest/difftest/corpus"
	"github.com/difftest/difftest/harness"
	"github.com/difftest/difftest/internal/result"
)

// stuckLLC passes the probe. Given cases, it notes the process ID of a child that sleeps, and waits for it.
const stuckLLC = `#!/bin/sh
if [ "$1" = --version ]; then echo 'LLVM version 22.0.0'; exit; fi
in=$(cat)
case $in in *probe*) printf '%s\n' "$in"; exit;; esac
sleep 600 &
echo $! >>pids
wait
`

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("still waiting until " + what)
		}
	}
}

func running(pid int) bool {
	// An orphan that nobody reaps stays as a zombie.
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	return syscall.Kill(pid, 0) == nil && !bytes.Contains(stat, []byte(") Z "))
}

func TestAStopWritesEveryReportAndLeavesNoChild(t *testing.T) {
	for name, test := range map[string]struct {
		signal        os.Signal
		limit, reason string
	}{
		"SIGINT":  {os.Interrupt, "1h", "interrupted"},
		"SIGTERM": {syscall.SIGTERM, "1h", "interrupted"},
		"-time":   {nil, "3s", "time limit"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			if err := os.WriteFile("llc", []byte(stuckLLC), 0o755); err != nil {
				t.Fatal(err)
			}
			cmd := exec.CommandContext(t.Context(), "difftest", "-llc", "./llc", "-only", "mir", "-timeout", "1h", "-time", test.limit,
				"-out", "out", "-report", "out/report.html", "-report", "junit.xml", "-format", "json")
			var stdout bytes.Buffer
			cmd.Stdout = &stdout
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			eventually(t, "the tool is stuck", func() bool { pids, _ := os.ReadFile("pids"); return len(pids) > 0 })
			if test.signal != nil {
				if err := cmd.Process.Signal(test.signal); err != nil {
					t.Fatal(err)
				}
			}
			var report result.Report
			if code := exitCode(cmd.Wait()); code != 3 || json.Unmarshal(stdout.Bytes(), &report) != nil || report.Stopped != test.reason {
				t.Errorf("want exit 3, as nothing was judged, and the reason %q; got %d and\n%s", test.reason, code, &stdout)
			}
			for _, path := range []string{"out/report.json", "out/report.html", "junit.xml"} {
				if _, err := os.Stat(path); err != nil {
					t.Error(err)
				}
			}
			pids, _ := os.ReadFile("pids")
			for text := range strings.FieldsSeq(string(pids)) {
				pid, _ := strconv.Atoi(text)
				eventually(t, "the tool's child is gone", func() bool { return !running(pid) })
			}
		})
	}
}

func TestAfterSIGKILLWhatWasShownIsOnDisk(t *testing.T) {
	dir := t.TempDir()
	cmd := exec.CommandContext(t.Context(), "difftest", "-seed", "1", "-plant", "live-scc", "-time", "1m", "-out", dir)
	stderr, err := cmd.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	var shown []string
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		if words := strings.Fields(lines.Text()); len(words) > 2 && words[0] == "found" {
			shown = append(shown, words[2])
			_ = cmd.Process.Kill() // it may be dead already
		}
	}
	if err := cmd.Wait(); exitCode(err) != -1 || len(shown) == 0 {
		t.Fatalf("it ended with %v after showing %v", err, shown)
	}
	stored, err := corpus.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, id := range shown {
		at := slices.IndexFunc(stored, func(s corpus.Stored) bool { return s.Finding.ID == id })
		if at < 0 {
			t.Fatalf("%s is not on disk", id)
		}
		if err := exec.CommandContext(t.Context(), "difftest", "check", stored[at].Path, "-plant", "live-scc").Run(); exitCode(err) != 1 {
			t.Errorf("%s does not replay: %v", id, err)
		}
	}
}

func TestAPanicSavesItsCase(t *testing.T) {
	var stdout, stderr bytes.Buffer
	out := output{app: &app{stdout: &stdout, stderr: &stderr}, dir: t.TempDir(), format: "json"}
	crash := &harness.PanicError{Value: "boom", Stack: []byte("the stack"), Where: "case 3", Text: []byte("the case"), Extension: ".mir"}
	err := out.conclude(&result.Report{Cases: 3}, crash)

	saved, _ := filepath.Glob(filepath.Join(out.dir, "*.mir"))
	if !errors.Is(err, crash) || len(saved) != 1 || !strings.Contains(err.Error(), saved[0]) || exitMode("default").code(outcomeOf(err)) != 2 {
		t.Fatalf("got %v, and the files %v", err, saved)
	}
	if text, _ := os.ReadFile(saved[0]); string(text) != "the case" || !strings.Contains(stderr.String(), "the stack") {
		t.Errorf("saved %q, and said %q", text, &stderr)
	}
	if !strings.Contains(stdout.String(), `"cases": 3`) {
		t.Errorf("the cases before the panic are not reported: %s", &stdout)
	}
}
