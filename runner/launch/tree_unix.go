//go:build unix

package launch

import (
	"crypto/rand"
	"maps"
	"os"
	"os/exec"
	"slices"
	"sync"
	"syscall"
)

// evidence is what shows that a process belongs to a launch. Any one piece is
// enough, and so is a parent that belongs.
type evidence struct {
	// Mark is an environment variable, which survives setsid and orphaning.
	Mark string
	// Session is the first process's id, which survives a cleared environment.
	Session int
	// Output is the inode of the pipe that the launch prints to.
	Output uint64
	// Since is the first process's start time; nothing older can belong.
	Since uint64
	// Known maps the ids of members to their start times, since ids are reused.
	Known map[int]uint64
}

// processInfo is a running process. Start times are in the system's own unit.
type processInfo struct {
	pid, parent, session int
	start                uint64
}

type tree struct {
	mu sync.Mutex
	evidence
	// retired is set once the tree was seen empty, after which it cannot grow.
	retired bool
}

func newTree() (*tree, error) {
	t := &tree{evidence: evidence{Mark: "BREWRUN_LAUNCH_" + rand.Text(), Known: map[int]uint64{}}}
	return t, t.report()
}

func (t *tree) start(cmd *exec.Cmd, output *os.File) error {
	cmd.Env = append(cmd.Env, t.Mark+"=1")
	if err := StartApart(cmd); err != nil {
		return err
	}
	t.Session = cmd.Process.Pid
	if info, err := output.Stat(); err == nil {
		t.Output = info.Sys().(*syscall.Stat_t).Ino
	}
	// The process cannot vanish meanwhile, since it is not waited for yet.
	info, _ := inspect(t.Session)
	t.Since, t.Known[t.Session] = info.start, info.start
	_ = t.report() // the watchdog already has the mark
	return nil
}

// adopt takes in a process that something else started.
func (t *tree) adopt(pid int) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if info, alive := inspect(pid); alive {
		t.Known[pid] = info.start
	}
	return t.report()
}

func (t *tree) report() error {
	proof := t.evidence
	proof.Known = maps.Clone(t.Known)
	return watchdog.tell(duty{ID: t.Mark, Tree: &proof})
}

func (t *tree) members() []int {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.retired {
		return nil
	}
	var found []processInfo
	children := map[int][]processInfo{}
	table := processTable()
	if slices.ContainsFunc(table, func(p processInfo) bool { return p.pid == t.Session && p.start != t.Since }) {
		t.Session = 0 // the id was reused
	}
	for _, p := range table {
		switch {
		case p.start < t.Since || p.pid == os.Getpid():
		case t.shows(p):
			found = append(found, p)
		default:
			children[p.parent] = append(children[p.parent], p)
		}
	}
	var pids []int
	t.Known = map[int]uint64{}
	for i := 0; i < len(found); i++ {
		p := found[i]
		t.Known[p.pid], pids = p.start, append(pids, p.pid)
		found = append(found, children[p.pid]...)
	}
	return pids
}

func (e *evidence) shows(p processInfo) bool {
	if start, known := e.Known[p.pid]; known && start == p.start {
		return true
	}
	return e.Session != 0 && p.session == e.Session || hasVariable(p.pid, e.Mark) || e.Output != 0 && printsTo(p.pid, e.Output)
}

// ask sends SIGCONT too, since a suspended process would not see the request.
func (t *tree) ask()  { t.signal(syscall.SIGTERM, syscall.SIGCONT) }
func (t *tree) kill() { t.signal(syscall.SIGKILL) }

func (t *tree) signal(signals ...syscall.Signal) {
	for _, pid := range t.members() {
		for _, signal := range signals {
			_ = syscall.Kill(pid, signal)
		}
	}
}

func (t *tree) retire() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.retired = true
}

func (t *tree) close() { _ = watchdog.tell(duty{ID: t.Mark}) }

// StartApart starts a process that is cut off from the terminal and its Ctrl-C.
func StartApart(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	forking.RLock()
	defer forking.RUnlock()
	return cmd.Start()
}
