package proc_test

import (
	"fmt"
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/difftest/difftest/internal/proc"
)

func TestChildDiesWithItsParent(t *testing.T) {
	if os.Getenv("PROC_TEST_PARENT") != "" {
		pid, _ := start(t, shell("echo $$; exec sleep 600")).Ask(t.Context(), nil, []byte("\n"))
		fmt.Println(string(pid))
		t.Fatal(syscall.Kill(os.Getpid(), syscall.SIGKILL))
	}
	r := run(t, proc.Command{Path: os.Args[0], Args: []string{"-test.run=^" + t.Name() + "$"}, Env: []string{"PROC_TEST_PARENT=1"}})
	if r.Signal != syscall.SIGKILL {
		t.Fatalf("the parent was not killed: %+v", r)
	}
	awaitDeath(t, r.Stdout)
}

func TestNoCoreFiles(t *testing.T) {
	limit, err := start(t, shell("read go; ulimit -Hc")).Ask(t.Context(), []byte("\n"), []byte("\n"))
	if err != nil || string(limit) != "0" {
		t.Errorf("the core file limit is %q, error %v", limit, err)
	}
}

func TestMaxCPU(t *testing.T) {
	spin := shell("trap 'echo here' ABRT; while :; do :; done")
	spin.MaxCPU = 50 * time.Millisecond
	if r := run(t, spin); !r.TimedOut || string(r.Stdout) != "here\n" {
		t.Errorf("a child that spins should get to speak, and then be killed: %+v", r)
	}
	idle := shell("sleep 0.2")
	idle.MaxCPU = 50 * time.Millisecond
	if r := run(t, idle); !r.OK() {
		t.Errorf("waiting costs no processor time: %+v", r)
	}
}
