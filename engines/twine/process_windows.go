package twine

import (
	"os"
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

// sweeperCommand removes a folder once its input closes, retrying while the browser holds files open.
func sweeperCommand(folder string) *exec.Cmd {
	const script = `[void][Console]::In.ReadToEnd(); foreach ($try in 1..50) { ` +
		`Remove-Item -LiteralPath $env:BREWRUN_SWEEP -Recurse -Force -ErrorAction SilentlyContinue; ` +
		`if (!(Test-Path -LiteralPath $env:BREWRUN_SWEEP)) { break }; Start-Sleep -Milliseconds 200 }`
	cmd := exec.Command("powershell", "-NoProfile", "-NonInteractive", "-Command", script)
	cmd.Env = append(os.Environ(), "BREWRUN_SWEEP="+folder)
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP, HideWindow: true}
	return cmd
}
