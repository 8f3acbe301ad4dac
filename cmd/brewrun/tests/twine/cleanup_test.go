package twine_test

import (
	"os"
	"strings"
	"syscall"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/shirou/gopsutil/v4/process"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
)

const spinner = `<button onclick="for (;;);">Spin</button>`

// scratchFor gives brewrun a temporary folder of its own, and returns a way to list
// what is left of the browser: its files, and the processes that name them.
func scratchFor(project *clitest.Project) (remains func() []string) {
	// Not the spec's own folder, whose path may be too long for the browser's socket.
	dir, err := os.MkdirTemp("", "b")
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(os.RemoveAll, dir)
	project.Env = append(project.Env, "TMPDIR="+dir)
	return func() (found []string) {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			found = append(found, entry.Name())
		}
		processes, _ := process.Processes()
		for _, running := range processes {
			if command, _ := running.Cmdline(); strings.Contains(command, dir+string(os.PathSeparator)) {
				found = append(found, command)
			}
		}
		return found
	}
}

var _ = Describe("The browser", func() {
	It("is replaced after an endless loop, and gone after the run", func() {
		project := onPage(spinner, `
		scenario "spins" {
			choose {
				label   = "Spin"
				timeout = "2s"
			}
		}
		scenario "plays on" {
			assert { that = "view.text == 'Spin'" }
		}`)
		remains := scratchFor(project)
		Expect(project.Expect(1, "campaign.hcl", "--workers", "1").Output()).To(And(ContainSubstring("[frozen]"), ContainSubstring("1 passed")))
		Eventually(remains).Should(BeEmpty())
	})

	DescribeTable("is gone, with its profile, after", func(signal syscall.Signal) {
		project := onPage(spinner, "scenario \"s\" {\ncapture {}\nchoose {\nlabel = \"Spin\"\ntimeout = \"5m\"\n}\n}")
		remains := scratchFor(project)
		session := project.Start("campaign.hcl")
		Eventually(func() string {
			events, _ := os.ReadFile(project.Path("brewrun-out/events.jsonl"))
			return string(events)
		}).Should(ContainSubstring(".png"))
		Expect(remains()).To(ContainElement(ContainSubstring("--type=renderer")))
		clitest.Finish(session.Signal(signal))
		Eventually(remains).Should(BeEmpty())
	}, Entry("Ctrl-C", syscall.SIGINT), Entry("kill -9", syscall.SIGKILL))

	It("is asked for, with advice, where there is none", func() {
		project := onPage("Hello", "scenario \"s\" {\nobserve {}\n}")
		project.Env = []string{"BREWRUN_BROWSER=no-such-browser"}
		Expect(project.Expect(3, "campaign.hcl").Output()).To(ContainSubstring("Install one with"))
	})
})
