package proc

import (
	"context"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// pipeGrace is how long we keep reading after a child has ended while something else holds its
// pipes open. It must be enough to drain them on a busy machine.
const pipeGrace = 500 * time.Millisecond

// child is a started process and its group.
type child struct {
	pid     int
	done    chan struct{} // closed once it is reaped and its group killed
	waitErr error         // valid after done
}

func (c *Command) prepare() *exec.Cmd {
	// Callers watch their own context, since they must kill the group and not just its leader.
	cmd := exec.CommandContext(context.Background(), c.Path, c.Args...)
	cmd.Dir = c.Dir
	if len(c.Env) > 0 {
		cmd.Env = append(cmd.Environ(), c.Env...)
	}
	cmd.SysProcAttr = processAttributes()
	cmd.WaitDelay = pipeGrace
	return cmd
}

func startChild(cmd *exec.Cmd) (*child, error) {
	c := &child{done: make(chan struct{})}
	started := make(chan error)
	go func() {
		// Linux sends the parent-death signal when the starting thread ends, so hold on to it.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		if err := cmd.Start(); err != nil {
			started <- err
			return
		}
		c.pid = cmd.Process.Pid
		disableCoreFiles(c.pid)
		started <- nil
		c.waitErr = cmd.Wait()
		c.killGroup()
		close(c.done)
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	return c, nil
}

// stop kills the group unless it has ended, and waits until the child is reaped.
func (c *child) stop() {
	select {
	case <-c.done:
	default:
		c.killGroup()
		<-c.done
	}
}

func (c *child) killGroup() {
	_ = syscall.Kill(-c.pid, syscall.SIGKILL) // It fails when the group is already empty.
}

// cpuPoll is how often a child's processor time is read, and how much of it the child gets to answer SIGABRT.
const cpuPoll = 20 * time.Millisecond

// watchCPU ends the child if it passes the limit. Once the child has ended, the channel says whether it did.
func (c *child) watchCPU(limit time.Duration) <-chan bool {
	passed := make(chan bool, 1)
	if limit == 0 {
		passed <- false
		return passed
	}
	go func() {
		aborted := false
		defer func() { passed <- aborted }()
		for {
			used := cpuTime(c.pid)
			switch {
			case used < limit:
			case aborted:
				c.killGroup()
			default:
				_ = syscall.Kill(c.pid, syscall.SIGABRT) // It fails when the child has just ended.
				aborted, limit = true, used+cpuPoll
			}
			select {
			case <-c.done:
				return
			case <-time.After(max(limit-used, cpuPoll)):
			}
		}
	}()
	return passed
}
