//go:build linux

package games_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/shirou/gopsutil/v4/process"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

func TestGames(t *testing.T) { clitest.RunSuite(t, "games") }

// project is a folder whose commands, and all that they start, can be told from every other process.
type project struct{ *clitest.Project }

func newProject(files map[string]string) project {
	p := project{clitest.NewProject(files)}
	p.Env = []string{"BREWRUN_STATE=" + p.Path("state")}
	DeferCleanup(func() {
		for _, left := range p.processes() {
			_ = left.Kill()
		}
	})
	return p
}

// sandboxProject runs a shell script as its game. In the script, "$@" is the sandbox's command.
func sandboxProject(script, rest string) project {
	return newProject(map[string]string{"game.sh": script, "campaign.hcl": fmt.Sprintf(`
variable "bug" { default = "none" }

game "cellar" {
  engine = "gabp"
  launch {
    command = ["sh", "game.sh", brewrun.executable, "sandbox", "--bug", var.bug]
    grace   = "200ms"
    after_exit { command = ["touch", "exited"] }
  }
  profile "night" { args = ["--night"] }
  reset {
    restart {}
  }
}

%s`, rest)})
}

func scenario(name string, steps ...string) string {
	return fmt.Sprintf("scenario %q {\n%s\n}\n", name, strings.Join(steps, "\n"))
}

const (
	// plainGame counts its launches.
	plainGame = `echo >>launches; exec "$@"`
	openChest = "navTo { target = \"Props/Chest\" }\nchoose { label = \"Open\" }"
	// linger captures a frame, as a sign that it has begun, and then keeps the game busy.
	linger = "capture {}\nassert {\nthat = \"state.player.health > 0\"\nholds = \"10m\"\n}\ntimeout = \"20m\""
)

func (p project) processes() []*process.Process {
	all, err := process.Processes()
	Expect(err).NotTo(HaveOccurred())
	return slices.DeleteFunc(all, func(candidate *process.Process) bool {
		environment, _ := candidate.Environ()
		return !slices.Contains(environment, p.Env[0])
	})
}

func (p project) commandLines() (lines []string) {
	for _, running := range p.processes() {
		line, _ := running.Cmdline()
		lines = append(lines, line)
	}
	return lines
}

// process finds the one process whose command line has the text.
func (p project) process(text string) *process.Process {
	GinkgoHelper()
	found := slices.DeleteFunc(p.processes(), func(running *process.Process) bool {
		line, _ := running.Cmdline()
		return !strings.Contains(line, text)
	})
	Expect(found).To(HaveLen(1))
	return found[0]
}

// expectNothingLeft allows only brewrun's own helpers a moment to follow it.
func (p project) expectNothingLeft() {
	GinkgoHelper()
	Expect(p.commandLines()).NotTo(ContainElement(MatchRegexp(`sandbox|sleep`)))
	Eventually(p.commandLines).Should(BeEmpty())
}

func (p project) launches() int { return len(p.Read("launches")) }

func (p project) awaitLingering() {
	GinkgoHelper()
	Eventually(os.ReadFile).WithArguments(p.Path("brewrun-out/events.jsonl")).Should(ContainSubstring(".png"))
}

func (p project) firstError() (code, text string) {
	GinkgoHelper()
	failure := p.Report().Scenarios[0].Error
	Expect(failure).NotTo(BeNil())
	return failure.Code, failure.Message + "\n" + failure.Detail
}
