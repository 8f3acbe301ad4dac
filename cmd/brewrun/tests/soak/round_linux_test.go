package soak_test

import (
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

// round is a plan being played, in a folder of its own.
type round struct {
	plan
	*clitest.Project
	soak   *soak
	random *rand.Rand
	// root holds the project, its temporary folder and its state.
	root string
	log  *os.File
	// patience is how long anything may take before it counts as a hang or a leak.
	patience time.Duration

	blow *blow
	// mustFail says that a pass would have been a false one.
	mustFail bool
	outcome  string
	flaws    []flaw
}

// flaw is a check that failed.
type flaw struct{ Check, Detail string }

func (s *soak) newRound(p plan) *round {
	// A longer path would be too long for the browser's socket.
	root := must(os.MkdirTemp("", "soak"))
	r := &round{plan: p, soak: s, root: root, random: rand.New(rand.NewPCG(p.seed, 1)), patience: clitest.Patience}
	r.Project = &clitest.Project{Dir: filepath.Join(root, "project"), Env: []string{"TMPDIR=" + r.temp(), "BREWRUN_STATE=" + r.state()}}
	Expect(os.Mkdir(r.temp(), 0o700)).To(Succeed())
	r.log = must(os.Create(filepath.Join(root, "log")))
	for _, g := range p.games {
		for name, text := range g.files {
			r.Write(name, text)
		}
	}
	return r
}

func (r *round) temp() string  { return filepath.Join(r.root, "tmp") }
func (r *round) state() string { return filepath.Join(r.root, "state") }

func (r *round) flaw(check, format string, args ...any) {
	r.flaws = append(r.flaws, flaw{check, fmt.Sprintf(format, args...)})
}

func (r *round) declarations() (text string) {
	bug := cmp.Or(r.bug, "none")
	for _, g := range r.games {
		text, bug = text+g.declare(bug, r.hasty()), "none"
	}
	return text
}

// conclude keeps the folder of a round that had flaws.
func (r *round) conclude() {
	if r.blow != nil {
		fmt.Fprintf(r.log, "The fault was dealt between %s and %s. %s\n", r.blow.aimed.Format(time.StampMicro), r.blow.landed.Format(time.StampMicro), r.blow.scenario)
	}
	Expect(r.log.Close()).To(Succeed())
	if len(r.flaws) == 0 {
		Expect(os.RemoveAll(r.root)).To(Succeed())
		return
	}
	fmt.Printf("%s (kept in %s)\n", r.plan, r.root)
	for _, found := range r.flaws {
		fmt.Printf("  %s: %s\n", found.Check, strings.ReplaceAll(found.Detail, "\n", "\n    "))
	}
}

// running is a brewrun that the round started.
type running struct {
	*exec.Cmd
	exited chan struct{}
}

func (r *round) start(cmd *exec.Cmd) running {
	fmt.Fprintln(r.log, "$", cmd.Args)
	cmd.Stdout, cmd.Stderr = cmp.Or[io.Writer](cmd.Stdout, r.log), r.log
	// With a session of its own, its orphans fare as they would under init.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	Expect(cmd.Start()).To(Succeed())
	started := running{cmd, make(chan struct{})}
	go func() {
		defer close(started.exited)
		_ = cmd.Wait()
	}()
	return started
}

func (p running) ended() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// finish returns the exit code, which is -1 after a kill.
func (r *round) finish(p running) int {
	if !eventually(r.patience, p.ended) {
		r.flaw(hang, "%s did not exit; the log has its stacks", p.Args[1:])
		_ = p.Process.Signal(syscall.SIGQUIT)
		eventually(time.Second, p.ended)
		_ = p.Process.Kill()
		<-p.exited
	}
	return p.ProcessState.ExitCode()
}

// moment is a short random time, which puts a fault inside a step as often as between two.
func (r *round) moment() time.Duration {
	return time.Duration(r.random.Int64N(int64(pick(r.random, time.Millisecond, 20*time.Millisecond, 300*time.Millisecond))))
}

// ambush waits for a moment, and then deals the fault as soon as it has a victim, unless the play is over first.
func (r *round) ambush(brewrun int, moment time.Duration, over func() bool) (dealt *blow) {
	if r.fault.victim != "" {
		time.Sleep(moment)
		eventually(r.patience, func() bool {
			if over() {
				return true
			}
			dealt = r.strike(brewrun)
			return dealt != nil
		})
	}
	return dealt
}
