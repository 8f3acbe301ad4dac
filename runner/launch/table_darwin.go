package launch

import (
	"bytes"

	"golang.org/x/sys/unix"
)

func processTable() []processInfo {
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	var table []processInfo
	for i := range all {
		if info, alive := describe(&all[i]); alive {
			table = append(table, info)
		}
	}
	return table
}

// inspect describes a process. A zombie is described, but is not alive.
func inspect(pid int) (info processInfo, alive bool) {
	entry, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return info, false
	}
	return describe(entry)
}

func describe(entry *unix.KinfoProc) (info processInfo, alive bool) {
	const zombie = 5
	info = processInfo{pid: int(entry.Proc.P_pid), parent: int(entry.Eproc.Ppid), start: uint64(entry.Proc.P_starttime.Nano())}
	info.session, _ = unix.Getsid(info.pid)
	return info, entry.Proc.P_stat != zombie && info.pid != 0
}

func hasVariable(pid int, name string) bool {
	argumentsAndEnvironment, _ := unix.SysctlRaw("kern.procargs2", pid)
	return bytes.Contains(argumentsAndEnvironment, []byte("\x00"+name+"="))
}

// printsTo cannot be answered on macOS without cgo.
func printsTo(int, uint64) bool { return false }
