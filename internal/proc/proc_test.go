package proc_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/difftest/difftest/internal/proc"
)

func shell(script string) proc.Command {
	return proc.Command{Path: "/bin/sh", Args: []string{"-c", script}, Timeout: time.Minute}
}

func run(t *testing.T, c proc.Command) proc.Result {
	t.Helper()
	r, err := proc.Run(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// awaitDeath fails unless the process whose id was printed ends soon. A zombie has ended.
func awaitDeath(t *testing.T, printed []byte) {
	t.Helper()
	pid, err := strconv.Atoi(string(bytes.TrimSpace(printed)))
	if err != nil {
		t.Fatal(err)
	}
	for range 1000 {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		if syscall.Kill(pid, 0) != nil || bytes.Contains(stat, []byte(") Z ")) {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Errorf("process %d is still running", pid)
}

func TestRunReportsEverything(t *testing.T) {
	c := shell(`cat; echo "$GREETING" >&2; exit 3`)
	c.Stdin, c.Env = bytes.Repeat([]byte("more than a pipe holds\n"), 50000), []string{"GREETING=hello"}
	r := run(t, c)
	if !bytes.Equal(r.Stdout, c.Stdin) || string(r.Stderr) != "hello\n" || r.ExitCode != 3 || r.Signal != 0 || r.OK() {
		t.Errorf("got %d bytes, stderr %q, exit %d, signal %d", len(r.Stdout), r.Stderr, r.ExitCode, r.Signal)
	}
}

func TestRunMeasuresCPU(t *testing.T) {
	r := run(t, shell(`i=0; while [ $i -lt 30000 ]; do i=$((i+1)); done`))
	if !r.OK() || r.CPU <= 0 {
		t.Errorf("got %+v", r)
	}
}

func TestRunReportsCrash(t *testing.T) {
	c := shell(`kill -TERM $$`)
	c.Stdin = make([]byte, 1<<20) // never read
	if r := run(t, c); r.Signal != syscall.SIGTERM || r.ExitCode != -1 || r.TimedOut {
		t.Errorf("got %+v", r)
	}
}

func TestRunMissingProgram(t *testing.T) {
	if _, err := proc.Run(t.Context(), proc.Command{Path: "no-such-program"}); !errors.Is(err, exec.ErrNotFound) {
		t.Errorf("got error %v", err)
	}
}

func TestTimeoutKillsTheGroup(t *testing.T) {
	c := shell(`trap '' TERM; sleep 600 & echo $!; wait`)
	c.Timeout = 500 * time.Millisecond
	r := run(t, c)
	if !r.TimedOut || r.OK() {
		t.Errorf("got %+v", r)
	}
	awaitDeath(t, r.Stdout)
}

func TestCancelKillsTheGroup(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
	defer cancel()
	r, err := proc.Run(ctx, shell(`sleep 600 & echo $!; wait`))
	if !errors.Is(err, context.DeadlineExceeded) || r.TimedOut {
		t.Errorf("got %+v, error %v", r, err)
	}
	awaitDeath(t, r.Stdout)
}

func TestOrphanHoldingThePipes(t *testing.T) {
	r := run(t, shell(`sleep 600 & echo $!`))
	if !r.OK() {
		t.Errorf("got %+v", r)
	}
	awaitDeath(t, r.Stdout)
}

func TestFloodIsCut(t *testing.T) {
	for _, script := range []string{"yes", "yes >&2"} {
		c := shell(script)
		c.MaxOutput = 1000
		if r := run(t, c); !r.Flooded || r.TimedOut || len(r.Stdout)+len(r.Stderr) != 1000 {
			t.Errorf("%s: kept %d and %d bytes; flooded: %v", script, len(r.Stdout), len(r.Stderr), r.Flooded)
		}
	}
	c := shell("printf abc")
	c.MaxOutput = 3
	if r := run(t, c); !r.OK() {
		t.Errorf("output at the limit: got %+v", r)
	}
}

func start(t *testing.T, c proc.Command) *proc.Process {
	t.Helper()
	p, err := proc.Start(c)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { p.Close() })
	return p
}

func TestAsk(t *testing.T) {
	p := start(t, shell("cat"))
	for _, request := range []string{"one", strings.Repeat("more than a pipe holds", 50000), ""} {
		answer, err := p.Ask(t.Context(), []byte(request+"<end>"), []byte("<end>"))
		if err != nil || string(answer) != request {
			t.Fatalf("got %d bytes and error %v, want %d bytes", len(answer), err, len(request))
		}
	}
}

func TestAskFailures(t *testing.T) {
	const soon = 200 * time.Millisecond
	tests := []struct {
		script          string
		timeout, cancel time.Duration
		want            error
	}{
		{"sleep 600", soon, time.Minute, proc.ErrTimeout},
		{"sleep 600", time.Minute, soon, context.DeadlineExceeded},
		{"yes", time.Minute, time.Minute, proc.ErrFlooded},
		{"sleep 600 & exit 1", time.Minute, time.Minute, proc.ErrExited},
	}
	for _, test := range tests {
		c := shell(test.script)
		c.Timeout, c.MaxOutput = test.timeout, 1000
		p := start(t, c)
		ctx, cancel := context.WithTimeout(t.Context(), test.cancel)
		_, err := p.Ask(ctx, make([]byte, 1<<20), []byte("<end>"))
		cancel()
		if !errors.Is(err, test.want) {
			t.Errorf("%s: got error %v, want %v", test.script, err, test.want)
		}
		if _, err := p.Ask(t.Context(), nil, []byte("<end>")); !errors.Is(err, proc.ErrExited) {
			t.Errorf("%s: asking again gave error %v", test.script, err)
		}
	}
}
