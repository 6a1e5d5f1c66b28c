package proc

import (
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

func processAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// disableCoreFiles keeps a tool that crashes thousands of times from filling the disk.
func disableCoreFiles(pid int) {
	_ = unix.Prlimit(pid, unix.RLIMIT_CORE, &unix.Rlimit{}, nil) // The child may have ended already.
}

// cpuTime returns the processor time that a running process has used, or 0 if it has ended.
func cpuTime(pid int) time.Duration {
	var used unix.Timespec
	const schedulerClock = 2 // as in clock_getcpuclockid(3)
	if unix.ClockGettime(int32(^pid<<3|schedulerClock), &used) != nil {
		return 0
	}
	return time.Duration(used.Nano())
}
