package soak_test

import (
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

// descendant is a process that the soak started, or that one of those did.
type descendant struct {
	*process.Process
	parent  int32
	command string
}

func (d descendant) is(state string) bool {
	status, err := d.Status()
	return err == nil && slices.Contains(status, state)
}

func (d descendant) gone() bool {
	status, err := d.Status()
	return err != nil || slices.Contains(status, process.Zombie)
}

// scenario is the one that a game was launched for. Other processes have none.
func (d descendant) scenario() string {
	variables, _ := d.Environ()
	for _, variable := range variables {
		if value, found := strings.CutPrefix(variable, scenarioVariable+"="); found {
			return value
		}
	}
	return ""
}

func (d descendant) role() role {
	switch {
	case strings.Contains(d.command, "--type=renderer"):
		return aRenderer
	case strings.Contains(d.command, "--user-data-dir") && !strings.Contains(d.command, "--type="):
		return aBrowser
	case d.scenario() != "":
		return aGame
	}
	return ""
}

// descendants lists the processes below one, parents first.
func descendants(root int) (below []descendant) {
	children := map[int32][]descendant{}
	pids, _ := process.Pids()
	for _, pid := range pids {
		one := descendant{Process: &process.Process{Pid: pid}}
		one.parent, _ = one.Ppid()
		children[one.parent] = append(children[one.parent], one)
	}
	below = children[int32(root)]
	for i := 0; i < len(below); i++ {
		below[i].command, _ = below[i].Cmdline()
		below = append(below, children[below[i].Pid]...)
	}
	return below
}

// survivors lists the soak's living descendants, and buries the orphans that have died. No command may be awaiting its exit code.
func survivors() []descendant {
	return slices.DeleteFunc(descendants(os.Getpid()), func(one descendant) bool {
		if int(one.parent) != os.Getpid() || !one.gone() {
			return false
		}
		_, _ = syscall.Wait4(int(one.Pid), nil, syscall.WNOHANG, nil)
		return true
	})
}

func endStrays() {
	for strays := survivors(); len(strays) > 0; strays = survivors() {
		end(strays)
	}
}

func end(strays []descendant) {
	for _, stray := range strays {
		_ = syscall.Kill(int(stray.Pid), syscall.SIGKILL)
	}
}

// blow is a fault that was dealt. Its victims could play until aimed, and not after landed.
type blow struct {
	aimed, landed time.Time
	// scenario is the victim's, if that was a game.
	scenario string
}

// strike deals the round's fault to brewrun or below it, or returns nil if there is no victim just now.
func (r *round) strike(brewrun int) *blow {
	dealt := &blow{aimed: time.Now()}
	victims := []descendant{{Process: &process.Process{Pid: int32(brewrun)}}}
	if r.fault.victim != aBrewrun {
		victims = slices.DeleteFunc(descendants(brewrun), func(one descendant) bool { return one.role() != r.fault.victim })
	}
	if r.fault.victim == aGame && len(victims) > 0 {
		// An exploration's copies of a game all have one scenario.
		dealt.scenario = victims[r.seed%uint64(len(victims))].scenario()
		victims = slices.DeleteFunc(victims, func(one descendant) bool { return dealt.scenario == "" || one.scenario() != dealt.scenario })
	}
	victims = slices.DeleteFunc(victims, func(one descendant) bool { return one.gone() || syscall.Kill(int(one.Pid), r.fault.signal) != nil })
	if len(victims) == 0 {
		return nil
	}
	if r.fault.signal != syscall.SIGINT {
		eventually(r.patience, func() bool {
			return !slices.ContainsFunc(victims, func(one descendant) bool { return !one.gone() && !one.is(process.Stop) })
		})
	}
	dealt.landed = time.Now()
	return dealt
}

// eventually reports whether the condition came true in time.
func eventually(limit time.Duration, holds func() bool) bool {
	for began := time.Now(); !holds(); time.Sleep(min(time.Millisecond+time.Since(began)/10, 100*time.Millisecond)) {
		if time.Since(began) > limit {
			return false
		}
	}
	return true
}
