//go:build unix

package wire

import (
	"os/exec"
	"syscall"
)

// stopGently gives git a process group of its own, and stops that with SIGTERM.
func stopGently(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}
