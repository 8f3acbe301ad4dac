package launch

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
)

// processTable reads /proc itself: every stop does so several times, and
// gopsutil reads many files for each process and has no session ids.
func processTable() []processInfo {
	dir, err := os.Open("/proc")
	if err != nil {
		return nil
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(0)
	var table []processInfo
	for _, name := range names {
		if pid, err := strconv.Atoi(name); err == nil {
			if info, alive := inspect(pid); alive {
				table = append(table, info)
			}
		}
	}
	return table
}

// inspect describes a process. A zombie is described, but is not alive.
func inspect(pid int) (info processInfo, alive bool) {
	file, err := syscall.Open("/proc/"+strconv.Itoa(pid)+"/stat", syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return info, false
	}
	defer syscall.Close(file)
	var buffer [1024]byte
	size, _ := syscall.Read(file, buffer[:])
	stat := buffer[:max(size, 0)]
	// These count from the end of the process's name, which may hold anything.
	const state, parent, session, threads, start = 0, 1, 3, 17, 19
	fields := strings.SplitN(string(stat[bytes.LastIndexByte(stat, ')')+1:]), " ", start+3)[1:]
	if len(fields) <= start {
		return info, false
	}
	info.pid = pid
	info.parent, _ = strconv.Atoi(fields[parent])
	info.session, _ = strconv.Atoi(fields[session])
	info.start, _ = strconv.ParseUint(fields[start], 10, 64)
	return info, fields[state] != "X" && (fields[state] != "Z" || fields[threads] != "1")
}

func hasVariable(pid int, name string) bool {
	environment, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))
	return bytes.Contains(environment, []byte(name+"="))
}

func printsTo(pid int, pipe uint64) bool {
	for _, stream := range []int{syscall.Stdout, syscall.Stderr} {
		if target, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/%d", pid, stream)); target == fmt.Sprintf("pipe:[%d]", pipe) {
			return true
		}
	}
	return false
}
