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

// sweeperCommand removes a folder once its input closes. A line on its input says that
// the browser is already gone; otherwise it may still be writing, so the sweep is repeated.
func sweeperCommand(folder string) *exec.Cmd {
	const script = `PATH=$PATH:/bin:/usr/bin; read -r _ && rm -rf -- "$1" && exit; for _ in 1 2 3; do rm -rf -- "$1"; sleep 1; done; rm -rf -- "$1"`
	cmd := exec.Command("/bin/sh", "-c", script, "sweeper", folder)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return cmd
}
