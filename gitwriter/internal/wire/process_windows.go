package wire

import (
	"os/exec"
	"syscall"
)

// stopGently keeps the console's Ctrl+C from git. Windows has no SIGTERM, so git
// is left to notice its closed pipes, and is killed only after WaitDelay.
func stopGently(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	cmd.Cancel = nil
}
