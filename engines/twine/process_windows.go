package twine

import (
	"os/exec"
	"syscall"
)

// tieToThisProcess spares the browser the console's Ctrl-C until evidence is
// taken. If this process is killed, the browser ends when its DevTools pipe closes.
func tieToThisProcess(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.CreationFlags |= syscall.CREATE_NEW_PROCESS_GROUP
}
