package clitest

import (
	"fmt"
	"time"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"
	"github.com/shirou/gopsutil/v4/process"
)

// The caps leave room for the race detector, which takes over five times the memory.
// Time is the processor's, so a busy machine does not count against a run.
const (
	memoryCap = 2 << 30
	timeCap   = 30 * time.Second
)

// Capped is Expect for input that is past a limit: the spec also fails as soon as brewrun passes the memory or time cap.
func (p *Project) Capped(code int, args ...string) Result {
	ginkgo.GinkgoHelper()
	session := p.Start(args...)
	gomega.Expect(watchCaps(session)).To(gomega.Succeed())
	result := Finish(session)
	gomega.Expect(result.Code).To(gomega.Equal(code), "brewrun %q printed:\n%.4000s", args, result.Output())
	return result
}

func watchCaps(session *gexec.Session) error {
	running := process.Process{Pid: int32(session.Command.Process.Pid)}
	tick, patience := time.Tick(20*time.Millisecond), time.After(Patience)
	for {
		select {
		case <-session.Exited:
			return nil
		case <-patience:
			return fmt.Errorf("brewrun did not exit within %s", Patience)
		case <-tick:
		}
		if memory, err := running.MemoryInfo(); err == nil && memory.RSS > memoryCap {
			return fmt.Errorf("brewrun took more than %d MiB", memoryCap>>20)
		}
		if used, err := running.Times(); err == nil && used.User+used.System > timeCap.Seconds() {
			return fmt.Errorf("brewrun took more than %s of processor time", timeCap)
		}
	}
}
