//go:build unix

package twine

import (
	"os/exec"
	"syscall"
)

// tieToThisProcess gives the browser a process group, which spares it the
// terminal's Ctrl-C until evidence is taken and lets it be ended whole. If this
// process is killed, the browser ends when its DevTools pipe closes.
func tieToThisProcess(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(cmd.SysProcAttr)
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
