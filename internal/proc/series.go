package proc

import (
	"bytes"
	"context"
	"os"
	"strconv"
	"time"
)

// Series is a child that works through the files on its command line, one after another. They are pipes, and each is
// filled only when its content is known, so that one start of a slow program serves many inputs. It is not safe for
// concurrent use.
type Series struct {
	process *Process
	files   []*os.File // those that are yet to be filled
}

// StartSeries starts c with so many files after its arguments. Its standard error is dropped. The caller must Close it.
func StartSeries(c Command, files int) (_ *Series, err error) {
	s, cmd := &Series{}, c.prepare()
	defer func() {
		if closeAll(cmd.ExtraFiles...); err != nil {
			closeAll(s.files...)
		}
	}()
	for n := range files {
		theirs, ours, err := os.Pipe()
		if err != nil {
			return nil, err
		}
		const firstExtra = 3
		cmd.ExtraFiles, cmd.Args, s.files = append(cmd.ExtraFiles, theirs), append(cmd.Args, "/dev/fd/"+strconv.Itoa(firstExtra+n)), append(s.files, ours)
	}
	out, childOut, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer closeAll(childOut)
	cmd.Stdout = childOut
	running, err := startChild(cmd)
	if err != nil {
		closeAll(out)
		return nil, err
	}
	s.process = &Process{cmd: cmd, child: running, out: out, maxOutput: c.maxOutput()}
	return s, nil
}

// Left returns how many files are yet to be filled.
func (s *Series) Left() int { return len(s.files) }

// Feed fills the next files, and returns the output up to a mark. What follows the mark may be lost, or begin the next
// answer. The errors are those of Process.Ask, and the answer is valid until the next call.
func (s *Series) Feed(ctx context.Context, timeout time.Duration, mark []byte, contents ...[]byte) ([]byte, error) {
	p, files := s.process, s.files[:len(contents)]
	s.files = s.files[len(contents):]
	_ = p.out.SetReadDeadline(time.Now().Add(timeout)) // A closed pipe shows when it is read.
	stopWatching := context.AfterFunc(ctx, func() { closeAll(p.out) })
	written := make(chan struct{})
	go func() {
		defer close(written)
		for n, file := range files {
			_, _ = file.Write(contents[n]) // A child that is gone shows as the end of its output.
			closeAll(file)
		}
	}()
	err := p.readUntil(func(answer []byte, fresh int) int {
		from := max(len(answer)-fresh-len(mark), 0)
		if at := bytes.Index(answer[from:], mark); at >= 0 {
			return from + at
		}
		return -1
	})
	if !stopWatching() {
		err = ctx.Err()
	}
	closeAll(files...) // Nothing that is still unwritten may hold us up.
	if <-written; err != nil {
		s.Close()
	}
	return p.answer, err
}

// Close kills the child and its group and returns how it ended. It may be called more than once.
func (s *Series) Close() Result {
	closeAll(s.files...)
	s.files = nil
	return s.process.Close()
}
