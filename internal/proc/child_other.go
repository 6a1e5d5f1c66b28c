//go:build !linux

package proc

import "syscall"

func processAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true}
}

// disableCoreFiles does nothing: only Linux can set another process's limits, and macOS writes no
// core files by default.
func disableCoreFiles(int) {}
