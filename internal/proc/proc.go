// Package proc runs child processes with limits on time and output.
//
// Each child leads its own process group, and the whole group is killed when the child ends or
// passes a limit, so a wrapper script cannot leave a tool running behind it.
package proc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"sync"
	"syscall"
	"time"
)

// DefaultMaxOutput is the limit on each output stream when Command.MaxOutput is 0.
const DefaultMaxOutput = 64 << 20

// Command describes a child process.
type Command struct {
	Path    string        // the program; looked up on PATH if it has no slash
	Args    []string      // arguments, without the program's name
	Env     []string      // KEY=value entries added to our own environment
	Dir     string        // working directory; ours if empty
	Stdin   []byte        // standard input, for Run
	Timeout time.Duration // limit on wall time for Run, or for each Process.Ask; 0 is none
	// MaxCPU is a limit on processor time for Run, which unlike Timeout holds on a busy machine; 0 is none. A child
	// that passes it gets SIGABRT, and a moment to say where it was. It works on Linux only.
	MaxCPU    time.Duration
	MaxOutput int // limit in bytes on each output stream, or on each answer
}

func (c *Command) maxOutput() int {
	if c.MaxOutput > 0 {
		return c.MaxOutput
	}
	return DefaultMaxOutput
}

// Result is what a child did.
type Result struct {
	Stdout, Stderr []byte         // each cut at MaxOutput
	ExitCode       int            // -1 if a signal ended the child
	Signal         syscall.Signal // the signal that ended it, or 0; SIGKILL after a limit
	TimedOut       bool           // it was killed for passing Timeout or MaxCPU
	Flooded        bool           // it wrote more than MaxOutput
	CPU            time.Duration  // user and system time
}

// OK reports whether the child exited with status 0 inside its limits.
func (r Result) OK() bool { return r.ExitCode == 0 && !r.TimedOut && !r.Flooded }

// Errors of Process.Ask. Run reports the same events in its Result.
var (
	ErrTimeout = errors.New("timed out")
	ErrFlooded = errors.New("wrote too much output")
	ErrExited  = errors.New("exited")
)

// Run runs c to its end. A child that fails, crashes or passes a limit is described by the Result.
// The error is for a child that could not be started, or is ctx's if that ended first.
func Run(ctx context.Context, c Command) (Result, error) {
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	flood := make(chan struct{})
	onFlood := sync.OnceFunc(func() { close(flood) })
	stdout := &boundedBuffer{limit: c.maxOutput(), onFlood: onFlood}
	stderr := &boundedBuffer{limit: c.maxOutput(), onFlood: onFlood}

	cmd := c.prepare()
	cmd.Stdout, cmd.Stderr = stdout, stderr
	if len(c.Stdin) > 0 {
		cmd.Stdin = bytes.NewReader(c.Stdin)
	}
	running, err := startChild(cmd)
	if err != nil {
		return Result{}, err
	}

	var deadline <-chan time.Time
	if c.Timeout > 0 {
		deadline = time.After(c.Timeout)
	}
	var r Result
	spinning := running.watchCPU(c.MaxCPU)
	select {
	case <-running.done:
	case <-flood:
	case <-deadline:
		r.TimedOut = true
	case <-ctx.Done():
		err = ctx.Err()
	}
	running.stop()

	r.TimedOut = <-spinning || r.TimedOut
	r.Stdout, r.Stderr = stdout.data, stderr.data
	r.Flooded = stdout.flooded || stderr.flooded
	if cmd.ProcessState == nil {
		return r, fmt.Errorf("waiting for %s: %w", c.Path, running.waitErr)
	}
	r.recordExit(cmd)
	return r, err
}

func (r *Result) recordExit(cmd *exec.Cmd) {
	state := cmd.ProcessState
	r.ExitCode = state.ExitCode()
	r.CPU = state.UserTime() + state.SystemTime()
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		r.Signal = status.Signal()
	}
}

// boundedBuffer keeps the first limit bytes written to it and drops the rest.
type boundedBuffer struct {
	data    []byte
	limit   int
	flooded bool
	onFlood func()
}

func (b *boundedBuffer) Write(p []byte) (int, error) {
	room := b.limit - len(b.data)
	b.data = append(b.data, p[:min(room, len(p))]...)
	if len(p) > room {
		b.flooded = true
		b.onFlood()
	}
	return len(p), nil
}
