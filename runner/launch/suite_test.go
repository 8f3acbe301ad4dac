//go:build unix

package launch_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/shirou/gopsutil/v4/process"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/runner/launch"
)

func TestLaunch(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	RunSpecs(t, "launch")
}

var (
	dir        string
	background = context.Background()
)

var _ = BeforeEach(func() { dir = GinkgoT().TempDir() })

// idle is a script that notes its process id in a file, and then does nothing.
const idle = `echo $$ >>pids; exec sleep 300`

func shell(script string) engines.Command {
	return engines.Command{Argv: []string{"/bin/sh", "-c", script}, Dir: dir}
}

// game is a shell script, followed by pairs of hook name and script.
func game(script string, hooks ...string) engines.LaunchSpec {
	spec := engines.LaunchSpec{Game: "cellar", Command: shell(script), Hooks: map[string]engines.Hook{}}
	for hook := range slices.Chunk(hooks, 2) {
		spec.Hooks[hook[0]] = engines.Hook{Command: shell(hook[1])}
	}
	return spec
}

func start(spec engines.LaunchSpec) *launch.Process {
	GinkgoHelper()
	p, err := launch.Start(background, spec, engines.LaunchOptions{})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(func() { _ = p.Kill(background) })
	return p
}

func finish(spec engines.LaunchSpec) *launch.Process {
	GinkgoHelper()
	p := start(spec)
	Eventually(p.Exited()).Should(BeClosed())
	return p
}

func refusal(spec engines.LaunchSpec) *engines.Error {
	GinkgoHelper()
	_, err := launch.Start(background, spec, engines.LaunchOptions{})
	Expect(err).To(BeAssignableToTypeOf(&engines.Error{}))
	return engines.AsError(err, "")
}

func words(file string) []string {
	text, _ := os.ReadFile(filepath.Join(dir, file))
	return strings.Fields(string(text))
}

func write(path, text string) string {
	GinkgoHelper()
	path = filepath.Join(dir, path)
	Expect(os.MkdirAll(filepath.Dir(path), 0o700)).To(Succeed())
	Expect(os.WriteFile(path, []byte(text), 0o700)).To(Succeed())
	return path
}

// alive lists the processes that noted their id and are still running.
func alive() []int {
	var pids []int
	for _, word := range words("pids") {
		pid, _ := strconv.Atoi(word)
		if states, err := (&process.Process{Pid: int32(pid)}).Status(); err == nil && states[0] != process.Zombie {
			pids = append(pids, pid)
		}
	}
	return pids
}
