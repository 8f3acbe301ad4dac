package scratch

import (
	"os"
	"os/exec"
	"syscall"
)

// sweeperCommand removes a folder once its input closes, retrying while its users hold files open.
func sweeperCommand(folder string) *exec.Cmd {
	const script = `[void][Console]::In.ReadToEnd(); foreach ($try in 1..50) { ` +
		`Remove-Item -LiteralPath $env:BREWRUN_SWEEP -Recurse -Force -ErrorAction SilentlyContinue; ` +
		`if (!(Test-Path -LiteralPath $env:BREWRUN_SWEEP)) { break }; Start-Sleep -Milliseconds 200 }`
	cmd := exec.Command("powershell", "-NoProfile", "-NonInteractive", "-Command", script)
	cmd.Env = append(os.Environ(), "BREWRUN_SWEEP="+folder)
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP, HideWindow: true}
	return cmd
}
