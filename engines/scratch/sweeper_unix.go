//go:build unix

package scratch

import (
	"os/exec"
	"syscall"
)

// sweeperCommand removes a folder once its input closes. A line on its input says that
// its users are gone; otherwise they may still be writing, so the sweep is repeated.
func sweeperCommand(folder string) *exec.Cmd {
	const script = `PATH=$PATH:/bin:/usr/bin; read -r _ && { [ ! -e "$1" ] || rm -rf -- "$1"; } && exit; for _ in 1 2 3; do rm -rf -- "$1"; sleep 1; done; rm -rf -- "$1"`
	cmd := exec.Command("/bin/sh", "-c", script, "sweeper", folder)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return cmd
}
