package proc

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"time"
)

// Process is a child that stays alive to answer requests. It is not safe for concurrent use.
type Process struct {
	cmd       *exec.Cmd
	child     *child
	in, out   *os.File
	timeout   time.Duration
	maxOutput int
	answer    []byte
}

// Start starts c with pipes to its input and from its output, which includes its standard error.
// The caller must Close it.
func Start(c Command) (*Process, error) {
	childIn, in, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer closeAll(childIn)
	out, childOut, err := os.Pipe()
	if err != nil {
		closeAll(in)
		return nil, err
	}
	defer closeAll(childOut)

	cmd := c.prepare()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = childIn, childOut, childOut
	running, err := startChild(cmd)
	if err != nil {
		closeAll(in, out)
		return nil, err
	}
	return &Process{cmd: cmd, child: running, in: in, out: out, timeout: c.Timeout, maxOutput: c.maxOutput()}, nil
}

// Ask sends request and returns the output that precedes terminator, which the child must write
// last. The answer is valid until the next call.
//
// The error is ErrTimeout, ErrFlooded, ErrExited or ctx's. The child has then been killed, and the
// answer holds what it wrote.
func (p *Process) Ask(ctx context.Context, request, terminator []byte) ([]byte, error) {
	var deadline time.Time
	if p.timeout > 0 {
		deadline = time.Now().Add(p.timeout)
	}
	if p.out.SetReadDeadline(deadline) != nil {
		return nil, ErrExited
	}
	stopWatching := context.AfterFunc(ctx, func() { closeAll(p.out) })

	// Writing and reading overlap, or a child that answers as it reads could block us both.
	written := make(chan struct{})
	go func() {
		_, _ = p.in.Write(request) // A child that is gone shows as the end of its output.
		close(written)
	}()
	err := p.readUntil(func(answer []byte, _ int) int {
		if bytes.HasSuffix(answer, terminator) {
			return len(answer) - len(terminator)
		}
		return -1
	})
	if err == nil {
		// The answer has come, so nothing that is still unwritten may hold us up.
		_ = p.in.SetWriteDeadline(time.Now())
		<-written
		_ = p.in.SetWriteDeadline(time.Time{})
	}
	if !stopWatching() {
		err = ctx.Err()
	}
	if err != nil {
		p.Close()
		<-written
	}
	return p.answer, err
}

// readUntil reads until end returns the length of the answer, and not -1. It is told how many of the bytes are fresh.
func (p *Process) readUntil(end func(answer []byte, fresh int) int) error {
	const chunk = 4096
	p.answer = p.answer[:0]
	for len(p.answer) <= p.maxOutput {
		p.answer = slices.Grow(p.answer, chunk)
		n, err := p.out.Read(p.answer[len(p.answer):cap(p.answer)])
		p.answer = p.answer[:len(p.answer)+n]
		if length := end(p.answer, n); length >= 0 {
			p.answer = p.answer[:length]
			return nil
		}
		if errors.Is(err, os.ErrDeadlineExceeded) {
			return ErrTimeout
		}
		if err != nil {
			return ErrExited
		}
	}
	p.answer = p.answer[:p.maxOutput]
	return ErrFlooded
}

// Close kills the child and its group and returns how it ended. It may be called more than once.
func (p *Process) Close() Result {
	p.child.stop()
	closeAll(p.in, p.out)
	var r Result
	if p.cmd.ProcessState != nil {
		r.recordExit(p.cmd)
	}
	return r
}

func closeAll(pipes ...*os.File) {
	for _, pipe := range pipes {
		_ = pipe.Close() // Pipes buffer nothing on our side, and closing twice, or nil, is harmless.
	}
}
