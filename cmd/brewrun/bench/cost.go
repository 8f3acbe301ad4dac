package bench

import (
	"os/exec"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

// Cost is what a command took. CPUMS counts the games that it started too, and PeakMiB does not.
type Cost struct{ WallMS, CPUMS, PeakMiB float64 }

// Meter watches a command that has just started, while finish sees it to its end.
func Meter(cmd *exec.Cmd, finish func()) (cost Cost) {
	// The system's own count of a child's peak starts from its parent's size, so it is sampled instead.
	ended, peak := make(chan struct{}), make(chan float64, 1)
	go func() {
		var most float64
		for tick := time.Tick(5 * time.Millisecond); ; {
			select {
			case <-tick:
				most = max(most, ResidentMiB(cmd.Process.Pid))
			case <-ended:
				peak <- most
				return
			}
		}
	}()
	cost.WallMS = Time(func() {
		defer close(ended)
		finish()
	})
	cost.CPUMS, cost.PeakMiB = (cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()).Seconds()*1000, <-peak
	return cost
}

// ResidentMiB is a process's memory now, or 0 if it has gone.
func ResidentMiB(pid int) float64 {
	memory, err := (&process.Process{Pid: int32(pid)}).MemoryInfo()
	if err != nil {
		return 0
	}
	return float64(memory.RSS) / (1 << 20)
}

// Growth prints what ten times the work did to a command's cost. Memory is near flat if it grows by half at most.
func Growth(b *testing.B, command string, small, large Cost) {
	AtMost(b, command+": growth in time", large.WallMS/small.WallMS, 12)
	AtMost(b, command+": growth in memory", large.PeakMiB/small.PeakMiB, 1.5)
}
