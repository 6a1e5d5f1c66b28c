//go:build !linux

package proc

import (
	"syscall"
	"time"
)

func processAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true}
}

// disableCoreFiles does nothing: only Linux can set another process's limits, and macOS writes no
// core files by default.
func disableCoreFiles(int) {}

// cpuTime returns 0: only Linux tells a running process's time without cgo.
func cpuTime(int) time.Duration { return 0 }
